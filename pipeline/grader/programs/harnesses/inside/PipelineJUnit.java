// Runs the teacher's JUnit 4 and 5 classes on the JUnit Platform, and reports each test as events.
// checking/unit_events.py describes the request on stdin, and the events.
// A key is `Class::method` or `Class::Nested::method`, with `#1`, `#2` and so on
// where the method runs more than once.

package pipeline_harness;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.MultipleFailuresError;

public final class PipelineJUnit implements TestExecutionListener {
    private static final String PREFIX = System.getProperty("pipeline.prefix"); // the package of the tests and of the student
    private static final String INVOCATION = "/[test-template-invocation:";
    private static final String TEACHERS_FILES = System.getProperty("pipeline.teachers"); // as /A.java/B.java/
    private static final int LONGEST_VALUE = 600, MOST_FRAMES = 12;

    private final PrintStream events = new PrintStream(new FileOutputStream(FileDescriptor.out));
    private final PrintStream standardOutput = System.out; // which a test may replace
    private final Map<String, String> keys = new HashMap<>(); // by unique id
    private final Map<String, TestIdentifier> methods = new LinkedHashMap<>(); // by key
    private final Map<String, String> waiting = new LinkedHashMap<>(); // unique ids, by key
    private final String token;
    private final boolean isListing;
    private String open; // the unique id of the test that is running
    private Throwable firstFailure; // of its parts, if it has any
    private int passes;

    private PipelineJUnit(String token, boolean isListing) {
        this.token = token;
        this.isListing = isListing;
    }

    public static void main(String[] unused) throws IOException {
        String[] lines = new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\n");
        new PipelineJUnit(lines[0], lines[1].equals("list")).run(Arrays.copyOfRange(lines, 2, lines.length));
        Runtime.getRuntime().halt(0); // a thread that the student left must not hold it up
    }

    private void run(String[] words) {
        Set<DiscoverySelector> selectors = new LinkedHashSet<>();
        for (String word : words) {
            String name = PREFIX + word.split("::")[0];
            if (PipelineJUnit.class.getResource("/" + name.replace('.', '/') + ".class") != null) {
                selectors.add(DiscoverySelectors.selectClass(name));
            }
        }
        Launcher launcher = LauncherFactory.create();
        TestPlan plan = launcher.discover(request(selectors));
        nameMethods(plan);
        if (!isListing) {
            selectors.clear();
            for (String key : words) {
                String id = idOf(key);
                if (id != null) {
                    waiting.put(key, id);
                    selectors.add(DiscoverySelectors.selectUniqueId(id));
                }
            }
            plan = launcher.discover(request(selectors));
        }
        launcher.execute(plan, this);
        send("done", "");
    }

    private static LauncherDiscoveryRequest request(Set<DiscoverySelector> selectors) {
        return LauncherDiscoveryRequestBuilder.request()
            .selectors(new ArrayList<>(selectors))
            .enableImplicitConfigurationParameters(false)
            .build();
    }

    /** Gives each test method its key, which no value of the student's can change. */
    private void nameMethods(TestPlan plan) {
        Map<String, List<TestIdentifier>> namesakes = new LinkedHashMap<>();
        for (TestIdentifier root : plan.getRoots()) {
            for (TestIdentifier each : plan.getDescendants(root)) {
                MethodSource source = methodOf(each);
                if (source != null) {
                    String key = source.getClassName().substring(PREFIX.length()).replace("$", "::") + "::" + source.getMethodName();
                    namesakes.computeIfAbsent(key, absent -> new ArrayList<>()).add(each);
                } else if (isListing && each.isTest()) { // how JUnit 4 reports a class that it cannot run
                    keys.put(each.getUniqueId(), "");
                }
            }
        }
        namesakes.forEach((name, alike) -> {
            for (int at = 0; at < alike.size(); at++) {
                String key = alike.size() == 1 ? name : name + "#" + (at + 1);
                keys.put(alike.get(at).getUniqueId(), key);
                methods.put(key, alike.get(at));
            }
        });
    }

    /** Returns the unique id to run for a key. A method that did not compile stands for all its runs. */
    private String idOf(String key) {
        if (methods.containsKey(key)) return methods.get(key).getUniqueId();
        int mark = key.lastIndexOf('#');
        TestIdentifier method = mark < 0 ? null : methods.get(key.substring(0, mark));
        if (method == null) return null;
        return method.getUniqueId() + (method.isTest() ? "" : INVOCATION + key.substring(mark) + "]");
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        String id = test.getUniqueId();
        for (String key : waitingAt(id, false)) {
            open = id;
            firstFailure = null;
            passes = 0;
            send("start", field("key", key) + seconds());
        }
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        String id = test.getUniqueId();
        if (isListing) listAllBelow(id, "skipped");
        for (String key : waitingAt(id, true)) end(key, field("outcome", "skipped"));
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        String id = test.getUniqueId();
        Throwable failure = result.getThrowable().orElse(null);
        if (isListing) {
            listFinished(test, failure);
            return;
        }
        if (open != null) {
            if (firstFailure == null) firstFailure = failure;
            if (failure == null && test.isTest()) passes++;
            if (!open.equals(id)) return;
            open = null;
            failure = firstFailure;
        } else {
            passes = 0;
        }
        String fields = failure != null ? described(failure) : field("outcome", passes > 0 ? "passed" : "skipped");
        for (String key : waitingAt(id, true)) end(key, field("label", labelOf(test)) + fields);
    }

    /** Lists each run of a template; and as one test, a method that has no runs to tell apart. */
    private void listFinished(TestIdentifier test, Throwable failure) {
        String id = test.getUniqueId(), key = keys.get(id);
        int at = id.lastIndexOf(INVOCATION);
        if (at >= 0) {
            String template = keys.get(id.substring(0, at));
            list(template + id.substring(at + INVOCATION.length(), id.length() - 1), test, "passed");
            methods.remove(template);
        } else if (key != null && (key.isEmpty() || key.endsWith("::initializationError"))) {
            send("broken", field("trace", String.valueOf(failure)));
        } else { // also those below a class whose own setup failed
            listAllBelow(id, "passed");
        }
    }

    private void listAllBelow(String id, String outcome) {
        for (String key : new ArrayList<>(methods.keySet())) {
            if ((methods.get(key).getUniqueId() + "/").startsWith(id + "/")) {
                list(key, methods.remove(key), outcome);
            }
        }
    }

    private void list(String key, TestIdentifier test, String outcome) {
        MethodSource source = methodOf(test);
        String names = field("owner", source.getClassName().replaceAll(".*[.$]", "")) + field("function", source.getMethodName());
        send("test", field("key", key) + field("label", labelOf(test)) + names + field("outcome", outcome));
    }

    private List<String> waitingAt(String id, boolean orBelow) {
        List<String> found = new ArrayList<>();
        waiting.forEach((key, own) -> {
            if (own.equals(id) || orBelow && own.startsWith(id + "/")) found.add(key);
        });
        return found;
    }

    private void end(String key, String fields) {
        waiting.remove(key);
        send("end", field("key", key) + seconds() + fields);
    }

    private static String described(Throwable failure) {
        while (failure instanceof MultipleFailuresError && ((MultipleFailuresError) failure).hasFailures()) {
            failure = ((MultipleFailuresError) failure).getFailures().get(0);
        }
        while (failure instanceof ExceptionInInitializerError && failure.getCause() != null) failure = failure.getCause();
        String name = failure.getClass().getName();
        if (name.endsWith("TestAbortedException") || name.endsWith("AssumptionViolatedException")) {
            return field("outcome", "skipped");
        }
        StringBuilder trace = new StringBuilder(), frames = new StringBuilder();
        int own = 0;
        for (StackTraceElement frame : failure.getStackTrace()) {
            String file = frame.getFileName(), owner = frame.getClassName();
            if (file == null || !owner.startsWith(PREFIX) || owner.indexOf('.', PREFIX.length()) >= 0) continue;
            if (TEACHERS_FILES.contains("/" + file + "/")) {
                frames.append(",{\"line\":").append(frame.getLineNumber()).append(field("file", file)).append("}");
            } else if (own++ < MOST_FRAMES) {
                trace.append("\n\tat ").append(owner.substring(PREFIX.length())).append(".").append(frame.getMethodName());
                trace.append("(").append(file).append(":").append(frame.getLineNumber()).append(")");
            }
        }
        String message = failure.getMessage() == null ? "" : failure.getMessage();
        String fields = ",\"frames\":[" + frames.substring(Math.min(1, frames.length())) + "]";
        if (own > 0 || !(failure instanceof AssertionError)) {
            String line = message.isEmpty() ? name : name + ": " + cut(message);
            return fields + field("outcome", "error") + field("trace", line + trace);
        }
        return fields + field("outcome", "failed") + field("message", cut(message)) + compared(failure, message);
    }

    /** Returns the values of an assertion. JUnit puts the expected one first. */
    private static String compared(Throwable failure, String message) {
        Matcher said = Pattern.compile("(?s)(.*?)(?: ==> | |^)expected: ?<(.*)> but was: ?<(.*)>").matcher(message);
        String[] values = said.matches() ? new String[] {said.group(2), said.group(3)} : null;
        if (failure instanceof org.junit.ComparisonFailure) {
            org.junit.ComparisonFailure texts = (org.junit.ComparisonFailure) failure;
            values = new String[] {shown(texts.getExpected()), shown(texts.getActual())};
        } else if (failure instanceof AssertionFailedError && ((AssertionFailedError) failure).isActualDefined()) {
            AssertionFailedError both = (AssertionFailedError) failure;
            values = new String[] {shown(both.getExpected()), shown(both.getActual())};
        }
        if (values == null) return "";
        String ownWords = said.matches() ? cut(said.group(1)) : "";
        return field("first", cut(values[0])) + field("operator", "==") + field("second", cut(values[1])) + field("own_words", ownWords);
    }

    private static String shown(Object value) {
        if (value instanceof org.opentest4j.ValueWrapper) {
            org.opentest4j.ValueWrapper wrapper = (org.opentest4j.ValueWrapper) value;
            return wrapper.getType() == String.class ? shown(wrapper.getStringRepresentation()) : wrapper.getStringRepresentation();
        }
        return value == null ? "null" : "\"" + value.toString().replace("\n", "\\n") + "\"";
    }

    private static MethodSource methodOf(TestIdentifier test) {
        Object source = test.getSource().orElse(null);
        return source instanceof MethodSource ? (MethodSource) source : null;
    }

    private static String labelOf(TestIdentifier test) {
        String name = test.getDisplayName();
        if (test.getUniqueId().contains(INVOCATION)) return name.replaceFirst("^\\[\\d+\\] ", "");
        return name.endsWith("]") && name.contains("[") ? name.substring(name.indexOf('[') + 1, name.length() - 1) : "";
    }

    private static String cut(String text) {
        return text.length() <= LONGEST_VALUE ? text : text.substring(0, LONGEST_VALUE) + "\u2026";
    }

    private static String seconds() {
        return ",\"seconds\":" + ProcessHandle.current().info().totalCpuDuration().orElse(java.time.Duration.ZERO).toMillis() / 1000.0;
    }

    private static String field(String name, String value) {
        StringBuilder json = new StringBuilder(",\"").append(name).append("\":\"");
        for (char each : new String(value.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8).toCharArray()) {
            boolean isPlain = each >= ' ' && each <= '~' && each != '"' && each != '\\';
            json.append(isPlain ? String.valueOf(each) : "\\u" + Integer.toHexString(0x10000 + each).substring(1));
        }
        return json.append('"').toString();
    }

    private void send(String event, String fields) {
        standardOutput.flush();
        events.print("\n" + token + "{\"event\":\"" + event + "\"" + fields + "}\n");
        events.flush();
    }
}
