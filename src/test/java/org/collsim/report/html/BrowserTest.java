package org.collsim.report.html;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.collsim.cli.Cli;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.interactions.PointerInput;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.print.PrintOptions;
import org.openqa.selenium.remote.RemoteWebDriver;

/** Uses one report in each browser. Every text that a user supplies to it is markup that would show if it ran. */
@Tag("browser")
class BrowserTest {
    private static final String MARKUP = "<img src=x onerror=document.title=1 class=injected>";
    private static final int PHONE_PIXELS = 390;

    /** Its bcast has more lines and differences than their boxes show. */
    private static final String RULES = """
            2
            0 # allgather
            1
            2
            2
            0 6 0 0 # </script><!-- MARKUP
            4096 4 0 0
            7 # bcast
            1
            2
            41
            0 1 0 0
            """.replace("MARKUP", MARKUP)
            + IntStream.rangeClosed(1, 40)
                    .mapToObj(rule -> 1000 * rule + " " + (2 + rule % 2) + " 0 0 # rule " + rule + "\n")
                    .collect(Collectors.joining());

    private static final String TIMINGS = """
            job,collective,algorithm,ranks,bytes,max_us
            MARKUP,bcast,1,8,64,30
            MARKUP,bcast,6,8,64,10
            """.replace("MARKUP", MARKUP)
            + IntStream.rangeClosed(2, 73)
                    .mapToObj(ranks -> "other,bcast,1,%d,64,10\nother,bcast,6,%1$d,64,10\n".formatted(ranks))
                    .collect(Collectors.joining());

    @TempDir
    private static Path folder;

    @BeforeAll
    static void writeReport() throws IOException {
        Cli report = Cli.run("report '%s' '%s' --ompi 4.1 --max-ranks 80 --timings '%s' --machine ethernet -o '%s' %s"
                .formatted(
                        Files.writeString(folder.resolve(MARKUP), RULES),
                        Files.writeString(folder.resolve("second.rules"), "1\n0\n1\n2\n1\n0 2 0 0 # the second\n"),
                        Files.writeString(folder.resolve("timings.csv"), TIMINGS),
                        folder.resolve("report.html"),
                        "--collective allgather,barrier,bcast"));
        assertThat(report.status()).as(report.err()).isZero();
        // No browser makes its window this narrow.
        Files.writeString(
                folder.resolve("phone.html"),
                "<iframe src=report.html width=" + PHONE_PIXELS + " height=800></iframe>");
    }

    @Nested
    class InChromium extends Visit {
        InChromium() {
            super(Browser.CHROMIUM);
        }

        @Test
        void asksForNothingButThePageItself() {
            open("bcast");
            assertThat(browser.manage().logs().get("performance").getAll())
                    .map(LogEntry::getMessage)
                    .filteredOn(event -> event.contains("\"Network.requestWillBeSent\""))
                    .map(event -> event.replaceFirst(".*?\"request\":.*?\"url\":\"([^\"#]*).*", "$1"))
                    .filteredOn(url -> !url.startsWith("data:") && !url.startsWith("chrome"))
                    .isNotEmpty()
                    .allMatch(url -> url.endsWith("/report.html") || url.endsWith("/phone.html"));
        }

        /** WebDriver's own command gives up after 10 s, which a busy machine needs. */
        @Override
        String pdfInBase64() {
            return (String) ((ChromeDriver) browser)
                    .executeCdpCommand("Page.printToPDF", Map.of())
                    .get("data");
        }

        @AfterEach
        void theConsoleIsEmpty() {
            assertThat(browser.manage().logs().get("browser").getAll()).isEmpty();
        }
    }

    @Nested
    class InFirefox extends Visit {
        InFirefox() {
            super(Browser.FIREFOX);
        }
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class Visit {
        private final Browser kind;
        RemoteWebDriver browser;

        Visit(Browser kind) {
            this.kind = kind;
        }

        @BeforeAll
        void start() {
            assumeTrue(kind.isPresent());
            browser = kind.start();
            browser.manage().window().setSize(new Dimension(1400, 900));
            browser.manage().timeouts().implicitlyWait(Duration.ofSeconds(20));
        }

        @AfterAll
        void quit() {
            if (browser != null) {
                browser.quit();
            }
        }

        @Test
        void showsEachSectionAloneUnderItsOwnTitle() {
            open("overview");
            for (String name : List.of("allgather", "barrier", "bcast")) {
                go(name);
                assertThat(find("#" + name + " .times svg path").isEnabled()).isTrue();
                assertThat(find("#overview").isDisplayed()).isFalse();
                assertThat(browser.getTitle()).startsWith(name + ": ").contains(MARKUP);
            }
            assertThat(browser.executeScript("return document.querySelector('.injected, img')"))
                    .isNull();
        }

        @Test
        void pointingAtABarShowsItsRuleAndEveryClickGoesThere() {
            open("allgather");
            WebElement bar = find("#allgather .map .bar.fails");
            new Actions(browser).moveToElement(bar).perform();
            assertThat(find("#tip").getText()).contains("two_proc", MARKUP, "MPI_ERR_UNSUPPORTED_OPERATION");
            for (int click = 0; click < 2; click++) {
                browser.executeScript("scrollTo(0, 0)");
                assertThat(isInView(find("#L6"))).isFalse();
                bar.click();
                assertThat(find("tr:target:focus").getText())
                        .contains("</script><!-- " + MARKUP, "two-proc-wrong-size");
                assertThat(isInView(find("#L6"))).isTrue();
            }
            browser.executeScript("scrollTo(0, 0)");
            find("#allgather .map + .map .bar[href]").click();
            assertThat(find("#M6:target").getText()).contains("the second");
        }

        @Test
        void leadsFromTheWorstCellToItsTimes() {
            open("overview");
            find(".worst a").click();
            assertThat(find("#tip:not([hidden])").getText())
                    .contains("3.00", "(measured)", "fastest: binomial", MARKUP);
            assertThat(find("#bcast .sweep option:checked").getText()).contains("8 ranks", MARKUP);
            browser.executeScript("arguments[0].scrollIntoView()", find("#bcast .times"));
            new Actions(browser).moveToElement(find("#bcast .times"), 10, -40).perform();
            assertThat(find("#bcast .times .tip").getDomProperty("textContent"))
                    .contains("first: basic_linear, measured", "binomial, measured", "binomial, predicted");
            assertThat(find("#bcast .heat .bar").getSize().height).isGreaterThan(16);
        }

        @Test
        void theKeyboardReachesBarsCellsAndTheTextForm() {
            open("allgather");
            press(Keys.TAB, Keys.TAB);
            assertThat(find("#tip").getText()).contains("2 ranks", "two_proc");
            press(Keys.ARROW_DOWN, Keys.ARROW_RIGHT);
            assertThat(find("#tip").getText()).contains("3 ranks", "ring");
            press(Keys.ENTER);
            assertThat(find("#L7:target:focus").getText()).contains("4096 4 0 0");

            go("bcast");
            find("#bcast .heat .as-text").sendKeys(Keys.TAB);
            press(Keys.ARROW_DOWN);
            assertThat(find("#bcast .sweep option:checked").getText()).isEqualTo("3 ranks");
            press(Keys.ESCAPE);
            assertThat(find("#tip").isDisplayed()).isFalse();

            assertThat(find("#bcast .map").getText()).doesNotContain("rule 40");
            find("#bcast .map .as-text").sendKeys(Keys.SPACE);
            assertThat(find("#bcast .map").getText()).contains("40000 B and up", "rule 40");
        }

        @Test
        void fitsAPhoneOnWhichATapShowsTheDetails() {
            browser.get(folder.resolve("phone.html").toUri().toString());
            browser.switchTo().frame(0);
            for (String name : List.of("overview", "bcast", "allgather")) {
                go(name);
                assertThat(browser.executeScript("""
                        return [document.documentElement, ...document.querySelectorAll('.shown .scroll')]
                            .filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.className)
                        """))
                        .as("what is too wide in " + name)
                        .isEqualTo(List.of());
            }
            assertThat(find("#L6 .quote").getRect().x
                            - find("#L6 th").getRect().x
                            - find("#L6 th").getRect().width)
                    .as("the gap after a line's number")
                    .isGreaterThan(3);
            assertThat(find("#L6 .finding").getSize().width).isGreaterThan(300);
            WebElement bar = find("#allgather .map .bar.fails");
            browser.executeScript("arguments[0].scrollIntoView({block: 'center'})", bar);
            tap(bar);
            assertThat(find("#tip:not([hidden])").getText()).contains("MPI_ERR_UNSUPPORTED_OPERATION");
            assertThat(browser.executeScript("return location.hash")).isEqualTo("#allgather");
            tap(bar);
            assertThat(find("#L6:target").isDisplayed()).isTrue();
        }

        @Test
        void printsEverySectionWholeAndInColour() throws IOException {
            assumeTrue(Browser.has("pdftotext", "pdftoppm"));
            open("barrier");
            byte[] printed = Base64.getDecoder().decode(pdfInBase64());
            String pdf = Files.write(folder.resolve(kind + ".pdf"), printed).toString();
            assertThat(new String(output("pdftotext", "-layout", pdf, "-"), UTF_8))
                    .contains("Overview", "# rule 40", "[line 52]", "73 ranks", "the slowest rank's time");
            BufferedImage page =
                    ImageIO.read(new ByteArrayInputStream(output("pdftoppm", "-png", "-r", "50", "-singlefile", pdf)));
            assertThat(page.getRGB(0, 0, page.getWidth(), page.getHeight(), null, 0, page.getWidth()))
                    .as("the red behind the count of errors")
                    .satisfies(pixels -> assertThat(Arrays.stream(pixels).filter(rgb -> rgb == 0xffb3261e))
                            .hasSizeGreaterThan(50));
        }

        String pdfInBase64() {
            return browser.print(new PrintOptions()).getContent();
        }

        void open(String section) {
            browser.get("about:blank");
            browser.get(folder.resolve("report.html").toUri() + "#" + section);
            find("#" + section + ".shown");
        }

        @Test
        void opensWithTheVerdictAndWhatToDo() {
            open("overview");
            assertThat(find("header .answer").getText())
                    .containsPattern("^[A-Z][^\n]*\\.\n")
                    .contains("What to do:");
            assertThat(find("nav .marks").getText()).contains("has an error", "has a warning");
        }

        @Test
        void backReturnsToTheSamePlace() {
            open("bcast");
            WebElement link = find("#bcast .changes tbody tr:last-child a");
            browser.executeScript("arguments[0].scrollIntoView({block: 'center'})", link);
            String place =
                    "return [Math.round(scrollY), Math.round(document.querySelector('#bcast .changes').parentNode.scrollTop)]";
            Object before = browser.executeScript(place);
            link.click();
            find("tr:target:focus");
            assertThat(browser.executeScript(place)).isNotEqualTo(before);
            browser.navigate().back();
            find("#bcast:target");
            assertThat(browser.executeScript(place)).isEqualTo(before);
        }

        @Test
        void afterAnotherPageTheChartIsThatOfTheMenu() {
            open("bcast");
            find("#bcast .sweep").sendKeys("73 ranks");
            String drawn =
                    "return [document.querySelector('#bcast .sweep').value, JSON.stringify(echarts.getInstanceByDom(document.querySelector('#bcast .times')).getOption().series)]";
            Object before = browser.executeScript(drawn);
            assertThat(before.toString()).startsWith("[73 ranks");
            browser.get(folder.resolve("phone.html").toUri().toString());
            browser.navigate().back();
            find("#bcast.shown .times svg");
            assertThat(browser.executeScript(drawn)).isEqualTo(before);
        }

        @Test
        void aCellHasAnAddressAndLeadsToItsRule() {
            open("bcast");
            WebElement cell = find("#bcast .heat .bar.g3");
            cell.click();
            assertThat(find("#bcast .heat .bar:target")).isEqualTo(cell);
            assertThat(find("#bcast .heat .chosen").getText()).contains("by the rule on line 12", "0 1 0 0");
            find("#bcast .heat .chosen a").click();
            assertThat(find("#L12:target").getText()).contains("0 1 0 0");
        }

        @Test
        void eachChipLeadsToItsOwnKindOfFinding() {
            for (String severity : List.of("warning", "error")) {
                open("bcast");
                find(".chip." + severity + " a").click();
                assertThat(find(".group:target .finding").getText()).startsWith(severity);
            }
        }

        private void go(String section) {
            find("nav a[href='#" + section + "']").click();
            find("#" + section + ".shown");
        }

        private void press(Keys... keys) {
            new Actions(browser).sendKeys(keys).perform();
        }

        private void tap(WebElement target) {
            new Actions(browser)
                    .setActivePointer(PointerInput.Kind.TOUCH, "finger")
                    .click(target)
                    .perform();
        }

        private boolean isInView(WebElement element) {
            return Boolean.TRUE.equals(browser.executeScript(
                    "const top = arguments[0].getBoundingClientRect().top; return top >= 0 && top < innerHeight",
                    element));
        }

        private WebElement find(String selector) {
            return browser.findElement(By.cssSelector(selector));
        }

        private static byte[] output(String... command) throws IOException {
            return new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start()
                    .getInputStream()
                    .readAllBytes();
        }
    }
}
