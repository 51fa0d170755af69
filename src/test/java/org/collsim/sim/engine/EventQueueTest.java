package org.collsim.sim.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class EventQueueTest {
    private record Event(long time, long serial) {}

    @Property(tries = 60, seed = "1")
    void givesTheOrderOfAStableHeap(@ForAll long seed, @ForAll @IntRange(min = 1, max = 50) int delayBits) {
        Random random = new Random(seed);
        EventQueue queue = new EventQueue();
        PriorityQueue<Event> heap =
                new PriorityQueue<>(Comparator.comparingLong(Event::time).thenComparingLong(Event::serial));
        for (int serial = 0; serial < 3000 || !heap.isEmpty(); ) {
            for (int burst = serial < 3000 ? random.nextInt(serial % 97 == 0 ? 200 : 3) : 0; burst > 0; burst--) {
                long time = queue.time() + random.nextLong(1L << random.nextInt(delayBits));
                heap.add(new Event(time, serial));
                queue.add(time, serial, -serial);
                serial++;
            }
            Event expected = heap.poll();
            assertThat(queue.hasMoreNow()).isEqualTo(expected != null && expected.time == queue.time());
            assertThat(queue.next() ? new Event(queue.time(), queue.first()) : null)
                    .isEqualTo(expected);
            assertThat(expected == null ? 0 : queue.second() + expected.serial).isZero();
        }
        assertThat(queue.next()).isFalse();
    }
}
