// Runs the teacher's JUnit 4 and 5 classes on the JUnit Platform, and reports each test as events.
// checking/unit_events.py describes the request on stdin.
// A key is `Class::method` or `Class::Nested::method`, with `#1`, `#2` and so on
// where the method runs more than once.

package pipeline_harness;

import static pipeline_harness.Events.field;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

public final class PipelineJUnit implements TestExecutionListener {
    /** The package of the tests and of the student, with its dot. */
    static final String PREFIX = System.getProperty("pipeline.prefix");
    private static final String INVOCATION = "/[test-template-invocation:";

    private final Map<String, String> keys = new HashMap<>(); // by unique id
    private final Map<String, TestIdentifier> methods = new LinkedHashMap<>(); // by key
    private final Map<String, String> waiting = new LinkedHashMap<>(); // unique ids, by key
    private final Events events;
    private final boolean isListing;
    private String open; // the unique id of the test that is running
    private Throwable firstFailure; // of its parts, if it has any
    private int passes;

    private PipelineJUnit(String token, boolean isListing) {
        this.events = new Events(token);
        this.isListing = isListing;
    }

    public static void main(String[] unused) throws IOException {
        String[] lines = new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\n");
        String[] words = Arrays.copyOfRange(lines, 2, lines.length);
        new PipelineJUnit(lines[0], lines[1].equals("list")).run(words);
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
        events.send("done", "");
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
                    String owner = source.getClassName().substring(PREFIX.length());
                    String key = owner.replace("$", "::") + "::" + source.getMethodName();
                    namesakes.computeIfAbsent(key, absent -> new ArrayList<>()).add(each);
                } else if (isListing && each.isTest()) {
                    // This is how JUnit 4 reports a class that it cannot run.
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

    /** Returns the id to run for a key. A method that did not compile stands for all its runs. */
    private String idOf(String key) {
        if (methods.containsKey(key)) return methods.get(key).getUniqueId();
        int mark = key.lastIndexOf('#');
        TestIdentifier method = mark < 0 ? null : methods.get(key.substring(0, mark));
        if (method == null) return null;
        if (method.isTest()) return method.getUniqueId();
        return method.getUniqueId() + INVOCATION + key.substring(mark) + "]";
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        String id = test.getUniqueId();
        for (String key : waitingAt(id, false)) {
            open = id;
            firstFailure = null;
            passes = 0;
            events.send("start", field("key", key) + Events.seconds());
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
        String outcome = field("outcome", passes > 0 ? "passed" : "skipped");
        String fields = failure == null ? outcome : Failures.described(failure);
        for (String key : waitingAt(id, true)) end(key, field("label", labelOf(test)) + fields);
    }

    /** Lists each run of a template; and as one test, a method that has no runs to tell apart. */
    private void listFinished(TestIdentifier test, Throwable failure) {
        String id = test.getUniqueId(), key = keys.get(id);
        int at = id.lastIndexOf(INVOCATION);
        if (at >= 0) {
            String template = keys.get(id.substring(0, at));
            String number = id.substring(at + INVOCATION.length(), id.length() - 1);
            list(template + number, test, "passed");
            methods.remove(template);
        } else if (key != null && (key.isEmpty() || key.endsWith("::initializationError"))) {
            events.send("broken", field("trace", String.valueOf(failure)));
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
        events.send("test", field("key", key)
            + field("label", labelOf(test))
            + field("owner", source.getClassName().replaceAll(".*[.$]", ""))
            + field("function", source.getMethodName())
            + field("outcome", outcome));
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
        events.send("end", field("key", key) + Events.seconds() + fields);
    }

    private static MethodSource methodOf(TestIdentifier test) {
        Object source = test.getSource().orElse(null);
        return source instanceof MethodSource ? (MethodSource) source : null;
    }

    private static String labelOf(TestIdentifier test) {
        String name = test.getDisplayName();
        if (test.getUniqueId().contains(INVOCATION)) return name.replaceFirst("^\\[\\d+\\] ", "");
        if (!name.endsWith("]") || !name.contains("[")) return "";
        return name.substring(name.indexOf('[') + 1, name.length() - 1);
    }
}
