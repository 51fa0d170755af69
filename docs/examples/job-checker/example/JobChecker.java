package example;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.collsim.Collsim;
import org.collsim.check.CheckOptions;
import org.collsim.check.CheckResult;
import org.collsim.check.Fix;
import org.collsim.check.map.Scope;
import org.collsim.select.Configuration;

/** Checks each launch of a job script, and corrects the rule file that it names. */
public final class JobChecker {
    private JobChecker() {}

    public static void main(String[] args) throws IOException {
        Collsim collsim = Collsim.of(Configuration.of("4.1.6"));
        for (CheckResult result :
                collsim.checkLaunches(List.of(Path.of(args[0])), System.getenv(), CheckOptions.EVERYTHING)) {
            result.findings().forEach(System.out::println);
            if (result.passes(false)) {
                System.out.println("The launch passes.");
            } else if (result.configuration().rules().isPresent()) {
                Fix fix = Collsim.of(result.configuration()).fix(Scope.ALL);
                if (fix.changesAnything() && fix.breakages().isEmpty()) {
                    Files.write(Path.of(fix.before().name()), fix.after().bytes());
                    System.out.println("Corrected " + fix.before().name());
                }
            }
        }
    }
}
