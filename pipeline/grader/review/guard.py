"""Lets in only the requests of the marking page itself, in the browser of whoever started it."""

import hmac

from flask import Flask, Response, abort, request

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # the address holds the token
    "X-Content-Type-Options": "nosniff",
}


def guard(app: Flask, token: str) -> None:
    """Refuse each request that lacks the token, or that names another host or origin.

    Checking the host stops DNS rebinding, where a site points its own name at this machine.
    """

    @app.before_request
    def check() -> None:
        port, host = request.environ["SERVER_PORT"], request.headers.get("Host")
        is_to_us = host in (f"127.0.0.1:{port}", f"localhost:{port}")
        is_from_us = request.headers.get("Origin") in (None, f"http://{host}")
        has_token = hmac.compare_digest(request.args.get("token", "").encode(), token.encode())
        if not (is_to_us and is_from_us and has_token):
            abort(403)

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response
