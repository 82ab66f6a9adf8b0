// Describes why a JUnit test failed, as the fields of an `end` event.

package pipeline_harness;

import static pipeline_harness.Events.field;
import static pipeline_harness.PipelineJUnit.PREFIX;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.ComparisonFailure;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.MultipleFailuresError;
import org.opentest4j.ValueWrapper;

final class Failures {
    /** The names of the teacher's files, as in /A.java/B.java/. */
    private static final String TEACHERS_FILES = System.getProperty("pipeline.teachers");
    private static final Pattern COMPARED =
        Pattern.compile("(?s)(.*?)(?: ==> | |^)expected: ?<(.*)> but was: ?<(.*)>");
    private static final int LONGEST_VALUE = 600, MOST_FRAMES = 12;

    static String described(Throwable thrown) {
        Throwable failure = unwrapped(thrown);
        String name = failure.getClass().getName();
        if (name.endsWith("TestAbortedException") || name.endsWith("AssumptionViolatedException")) {
            return field("outcome", "skipped");
        }
        List<String> teachers = new ArrayList<>(), students = new ArrayList<>();
        for (StackTraceElement frame : failure.getStackTrace()) {
            String file = frame.getFileName(), owner = frame.getClassName();
            if (file == null || !isInOurPackage(owner)) continue;
            if (TEACHERS_FILES.contains("/" + file + "/")) {
                teachers.add("{\"line\":" + frame.getLineNumber() + field("file", file) + "}");
            } else if (students.size() < MOST_FRAMES) {
                String method = owner.substring(PREFIX.length()) + "." + frame.getMethodName();
                students.add("\n\tat " + method + "(" + file + ":" + frame.getLineNumber() + ")");
            }
        }
        String message = failure.getMessage() == null ? "" : failure.getMessage();
        String frames = ",\"frames\":[" + String.join(",", teachers) + "]";
        if (students.isEmpty() && failure instanceof AssertionError) {
            String fields = field("message", cut(message)) + compared(failure, message);
            return frames + field("outcome", "failed") + fields;
        }
        String line = message.isEmpty() ? name : name + ": " + cut(message);
        String trace = line + String.join("", students);
        return frames + field("outcome", "error") + field("trace", trace);
    }

    /** Returns the first of several failures, or the error that stopped a class from loading. */
    private static Throwable unwrapped(Throwable failure) {
        if (failure instanceof MultipleFailuresError) {
            List<Throwable> parts = ((MultipleFailuresError) failure).getFailures();
            return parts.isEmpty() ? failure : unwrapped(parts.get(0));
        }
        boolean isOfLoading = failure instanceof ExceptionInInitializerError;
        return isOfLoading && failure.getCause() != null ? unwrapped(failure.getCause()) : failure;
    }

    private static boolean isInOurPackage(String className) {
        return className.startsWith(PREFIX) && className.indexOf('.', PREFIX.length()) < 0;
    }

    /** Returns the values of an assertion, if it has any. JUnit puts the expected one first. */
    private static String compared(Throwable failure, String message) {
        Matcher said = COMPARED.matcher(message);
        String ownWords = said.matches() ? said.group(1) : "";
        if (failure instanceof ComparisonFailure) {
            ComparisonFailure texts = (ComparisonFailure) failure;
            return fieldsOf(quoted(texts.getExpected()), quoted(texts.getActual()), ownWords);
        }
        if (failure instanceof AssertionFailedError) {
            AssertionFailedError both = (AssertionFailedError) failure;
            if (both.isActualDefined() && both.isExpectedDefined()) {
                return fieldsOf(shown(both.getExpected()), shown(both.getActual()), ownWords);
            }
        }
        return said.matches() ? fieldsOf(said.group(2), said.group(3), ownWords) : "";
    }

    private static String fieldsOf(String expected, String actual, String ownWords) {
        return field("first", cut(expected))
            + field("operator", "==")
            + field("second", cut(actual))
            + field("own_words", cut(ownWords));
    }

    private static String shown(ValueWrapper value) {
        String text = value.getStringRepresentation();
        return value.getType() == String.class ? quoted(text) : text;
    }

    private static String quoted(String text) {
        return text == null ? "null" : "\"" + text.replace("\n", "\\n") + "\"";
    }

    private static String cut(String text) {
        return text.length() <= LONGEST_VALUE ? text : text.substring(0, LONGEST_VALUE) + "\u2026";
    }
}
