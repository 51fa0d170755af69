package org.collsim.report.html;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.collsim.cli.Cli;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;

/** Uses one report in headless Chromium. Every text that a user supplies to it is markup that would show if it ran. */
@Tag("browser")
@EnabledIf("hasBrowser")
class BrowserTest {
    private static final String MARKUP = "<img src=x onerror=document.title=1 class=injected>";
    private static final String RULES = """
            2
            0 # allgather
            1
            2
            1
            0 6 0 0 # </script><!-- MARKUP
            7 # bcast
            1
            2
            1
            0 1 0 0
            """.replace("MARKUP", MARKUP);
    private static final String TIMINGS = """
            job,collective,algorithm,ranks,bytes,max_us
            MARKUP,bcast,1,8,64,30
            MARKUP,bcast,6,8,64,10
            other,bcast,1,4,64,10
            other,bcast,6,4,64,10
            other,bcast,1,8,64,10
            other,bcast,6,8,64,10
            """.replace("MARKUP", MARKUP);

    private static ChromeDriver browser;
    private static String address;

    /** With {@code COLLSIM_BROWSER=1}, a missing browser is a failure and not a reason to skip. */
    static boolean hasBrowser() {
        return "1".equals(System.getenv("COLLSIM_BROWSER"))
                || (onPath("chromium").isPresent() && onPath("chromedriver").isPresent());
    }

    @BeforeAll
    static void openReport(@TempDir Path folder) throws IOException {
        Path rules = Files.writeString(folder.resolve(MARKUP), RULES);
        Path timings = Files.writeString(folder.resolve("timings.csv"), TIMINGS);
        Path page = folder.resolve("report.html");
        Cli report = Cli.run("report '%s' --ompi 4.1 --to 4.0 --max-ranks 16 --timings '%s' --machine ethernet -o '%s'"
                .formatted(rules, timings, page));
        assertThat(report.status()).as(report.err()).isZero();
        address = page.toUri().toString();

        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium").orElseThrow())
                .addArguments("--headless", "--window-size=1400,1400", "--disable-dev-shm-usage")
                .addArguments("--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of("browser", "ALL", "performance", "ALL"));
        browser = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver").orElseThrow())
                        .build(),
                options);
        browser.manage().timeouts().implicitlyWait(Duration.ofSeconds(10));
    }

    @AfterAll
    static void closeBrowser() {
        if (browser != null) {
            browser.quit();
        }
    }

    @Test
    void drawsEverySectionWithoutErrorsOrRequests() {
        open("overview");
        List<WebElement> links = browser.findElements(By.cssSelector("nav a"));
        assertThat(links).hasSize(15);
        for (WebElement link : links) {
            link.click();
            String name = link.getDomAttribute("href").substring(1);
            assertThat(find(name, "canvas").isDisplayed()).as(name).isTrue();
        }
        assertThat(browser.manage().logs().get("browser").getAll()).isEmpty();
        assertThat(browser.manage().logs().get("performance").getAll())
                .map(LogEntry::getMessage)
                .filteredOn(event -> event.contains("\"Network.requestWillBeSent\""))
                .map(event -> event.replaceFirst(".*?\"request\":.*?\"url\":\"([^\"#]*).*", "$1"))
                .filteredOn(url -> !url.startsWith("data:") && !url.startsWith("chrome"))
                .isNotEmpty()
                .allMatch(url -> url.endsWith("/report.html"));
    }

    @Test
    void pointingAtACellShowsItsRuleAsTextAndClickingGoesThere() {
        open("allgather");
        assertThat(pointAt("allgather", ".map", 0, 5))
                .contains("two_proc", "The rule on line 6", MARKUP, "MPI_ERR_UNSUPPORTED_OPERATION");
        new Actions(browser).click().perform();
        assertThat(find("allgather", "tr:target").getText()).contains("</script><!-- " + MARKUP, "two-proc-wrong-size");
        assertThat(browser.findElement(By.tagName("h1")).getText()).contains(MARKUP);
        assertNoMarkupRan();
    }

    @Test
    void tellsMeasuredFromPredictedAndShowsTheSlowDown() {
        open("bcast");
        assertThat(find("bcast", ".sweep option:checked").getText()).contains("8 ranks", MARKUP);
        assertThat(pointAt("bcast", ".times", 0, 0))
                .contains("selected: basic_linear, measured", "binomial, measured", "binomial, predicted");
        assertThat(pointAt("bcast", ".heat", 100, -30)).contains("3.00", "(measured)", "fastest: binomial", MARKUP);
        assertNoMarkupRan();
    }

    private static void assertNoMarkupRan() {
        assertThat(browser.executeScript("return document.querySelector('.injected, img')"))
                .isNull();
        assertThat(browser.getTitle()).contains(MARKUP);
        assertThat(browser.manage().logs().get("browser").getAll()).isEmpty();
    }

    private static void open(String section) {
        browser.get(address + "#" + section);
        find(section, "canvas");
    }

    /** The tooltip at an offset from a chart's centre. */
    private static String pointAt(String section, String chart, int x, int y) {
        new Actions(browser).moveToElement(find(section, chart), x, y).perform();
        return find(section, chart + " .tip").getDomProperty("textContent");
    }

    private static WebElement find(String section, String selector) {
        return browser.findElement(By.cssSelector("section[data-name=" + section + "]:not([hidden]) " + selector));
    }

    private static Optional<File> onPath(String program) {
        return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst();
    }
}
