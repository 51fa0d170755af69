package org.collsim.report.html;

import java.io.File;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.firefox.FirefoxDriver;
import org.openqa.selenium.firefox.FirefoxOptions;
import org.openqa.selenium.firefox.GeckoDriverService;
import org.openqa.selenium.remote.RemoteWebDriver;

/** The headless browsers on the PATH, kept off the network. */
enum Browser {
    CHROMIUM("chromium", "chromedriver") {
        @Override
        RemoteWebDriver start(File program, File driver) {
            ChromeOptions options = new ChromeOptions()
                    .setBinary(program)
                    .addArguments("--headless", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run")
                    .addArguments("--disable-quic", "--disable-background-networking", "--disable-component-update")
                    .addArguments("--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND");
            if (System.getProperty("user.name").equals("root")) {
                options.addArguments("--no-sandbox");
            }
            options.setCapability("goog:loggingPrefs", Map.of("browser", "ALL", "performance", "ALL"));
            return new ChromeDriver(
                    new ChromeDriverService.Builder()
                            .usingDriverExecutable(driver)
                            .build(),
                    options);
        }
    },
    FIREFOX("firefox-esr", "geckodriver") {
        @Override
        RemoteWebDriver start(File program, File driver) {
            FirefoxOptions options = new FirefoxOptions()
                    .setBinary(program.toPath())
                    .addArguments("-headless")
                    .addPreference("network.dns.disabled", true)
                    .addPreference("network.connectivity-service.enabled", false)
                    .addPreference("network.captive-portal-service.enabled", false);
            return new FirefoxDriver(
                    new GeckoDriverService.Builder()
                            .usingDriverExecutable(driver)
                            .build(),
                    options);
        }
    };

    private final String program;
    private final String driver;

    Browser(String program, String driver) {
        this.program = program;
        this.driver = driver;
    }

    abstract RemoteWebDriver start(File program, File driver);

    RemoteWebDriver start() {
        return start(require(program), require(driver));
    }

    /** With {@code COLLSIM_BROWSER=1}, a missing program is a failure and not a reason to skip. */
    static boolean has(String... programs) {
        return "1".equals(System.getenv("COLLSIM_BROWSER"))
                || Arrays.stream(programs).allMatch(each -> onPath(each).isPresent());
    }

    boolean isPresent() {
        return has(program, driver);
    }

    private static File require(String program) {
        return onPath(program).orElseThrow(() -> new AssertionError(program + " is not on the PATH"));
    }

    private static Optional<File> onPath(String program) {
        return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst();
    }
}
