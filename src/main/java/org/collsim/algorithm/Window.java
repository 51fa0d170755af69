package org.collsim.algorithm;

import java.util.function.IntConsumer;

/** The rounds of {@link Rank#waitAny}: each is a wait, to which {@link #refill} adds the request that follows it. */
final class Window implements IntConsumer {
    private final StepBuffer steps;
    private final int width;
    private final int total;
    private final IntConsumer postFirst;
    private final IntConsumer postSecond;
    private int postedFirst;
    private int postedSecond;

    Window(StepBuffer steps, int width, int total, IntConsumer postFirst, IntConsumer postSecond) {
        this.steps = steps;
        this.width = width;
        this.total = total;
        this.postFirst = postFirst;
        this.postSecond = postSecond;
        postedFirst = width;
        postedSecond = width;
    }

    @Override
    public void accept(int round) {
        steps.awaitAny();
    }

    boolean refill(int pendingFirst, int pendingSecond) {
        if (pendingFirst < width && postedFirst < total) {
            postFirst.accept(postedFirst++);
        } else if (pendingSecond < width && postedSecond < total) {
            postSecond.accept(postedSecond++);
        } else {
            return false;
        }
        return true;
    }
}
