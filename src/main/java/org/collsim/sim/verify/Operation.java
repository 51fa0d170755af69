package org.collsim.sim.verify;

/** A reduction's operation, applied to symbolic data. */
final class Operation {
    private final Content contents;
    private final long vectorBytes;
    private final Runs result = new Runs();

    Operation(Content contents, Contract contract) {
        this.contents = contents;
        vectorBytes = Math.max(1, contract.inputStart(1));
    }

    /** {@code front op back}, for operands of the same length. The result is valid until the next call. */
    Runs apply(Runs front, Runs back) {
        result.clear();
        while (front.available() > 0 && back.available() > 0) {
            long bytes = Math.min(front.available(), back.available());
            long offset = offset(front);
            long left = contributors(front);
            long right = contributors(back);
            boolean unrelated = Content.isMarker(left)
                    || Content.isMarker(right)
                    || offset != offset(back)
                    || offset + bytes > vectorBytes;
            result.add(bytes, offset, unrelated ? Content.GARBAGE : contents.combine(left, right));
            front.skip(bytes);
            back.skip(bytes);
        }
        return result;
    }

    private long offset(Runs operand) {
        return operand.contents() == Content.RAW ? operand.origin() % vectorBytes : operand.origin();
    }

    private long contributors(Runs operand) {
        return operand.contents() == Content.RAW
                ? Content.arc((int) (operand.origin() / vectorBytes), 1)
                : operand.contents();
    }
}
