// Writes the events that checking/unit_events.py describes, each as a line of JSON.

package pipeline_harness;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;

final class Events {
    private final PrintStream events = new PrintStream(new FileOutputStream(FileDescriptor.out));
    private final PrintStream standardOutput = System.out; // which a test may replace
    private final String token;

    Events(String token) {
        this.token = token;
    }

    void send(String event, String fields) {
        standardOutput.flush();
        events.print("\n" + token + "{\"event\":\"" + event + "\"" + fields + "}\n");
        events.flush();
    }

    /** Returns a field with the CPU time that the process has used. */
    static String seconds() {
        Duration used = ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
        return ",\"seconds\":" + used.toMillis() / 1000.0;
    }

    /** Returns a field of an event, with the comma before it. */
    static String field(String name, String value) {
        StringBuilder json = new StringBuilder(",\"").append(name).append("\":\"");
        byte[] valid = value.getBytes(StandardCharsets.UTF_8); // half a surrogate pair becomes `?`
        for (char each : new String(valid, StandardCharsets.UTF_8).toCharArray()) {
            if (each >= ' ' && each <= '~' && each != '"' && each != '\\') {
                json.append(each);
            } else {
                json.append("\\u").append(Integer.toHexString(0x10000 + each).substring(1));
            }
        }
        return json.append('"').toString();
    }
}
