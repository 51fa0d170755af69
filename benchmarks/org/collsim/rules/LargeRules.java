package org.collsim.rules;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;

/** Seeded rule files of any length, with the faults of a generated one: {@code java LargeRules.java RULES FILE}. */
public final class LargeRules {
    private static final int[] IDS = {0, 1, 2, 3, 7, 9, 11, 12, 15};
    private static final int[] ALGORITHMS = {6, 5, 6, 5, 9, 3, 7, 4, 3};

    private LargeRules() {}

    public static void main(String[] args) throws IOException {
        Files.writeString(Path.of(args[1]), text(Integer.parseInt(args[0])));
    }

    /** About that many rules, in about as many blocks for each collective as a block has rules. */
    public static String text(int rules) {
        Random random = new Random(rules);
        int blocks = (int) Math.max(1, Math.sqrt(rules / (double) IDS.length));
        int perBlock = (rules - 1) / (IDS.length * blocks) + 1;
        StringBuilder text = new StringBuilder(IDS.length + " # collectives\n");
        for (int c = 0; c < IDS.length; c++) {
            text.append(IDS[c]).append(" # id\n").append(blocks).append(" # blocks\n");
            for (int block = 0; block < blocks; block++) {
                text.append(2 + 2 * block * block)
                        .append(" # ranks\n")
                        .append(perBlock)
                        .append(" # rules\n");
                long size = 0;
                for (int rule = 0; rule < perBlock; rule++) {
                    text.append(size)
                            .append(' ')
                            .append(random.nextInt(ALGORITHMS[c] + 1))
                            .append(" 0 ");
                    text.append(random.nextInt(4) == 0 ? 1024 << random.nextInt(6) : 0);
                    text.append("\n");
                    size += 1 + random.nextInt(1 + (int) Math.min(size * 16 / perBlock, 1 << 24));
                }
            }
        }
        return text.toString();
    }
}
