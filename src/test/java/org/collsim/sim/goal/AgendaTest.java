package org.collsim.sim.goal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.collsim.sim.goal.Agenda.Event;

class AgendaTest {
    private static final int EVENTS = 300;

    /** Resources 0 to 2 share one processor and 3 to 5 another, as a rank's sends, arrivals and calculations do. */
    private static final class Clocks {
        final long[] processor = new long[2];
        final long[] port = new long[6];
        final List<Event> served = new ArrayList<>();
        final Random random;
        int created;

        Clocks(long seed) {
            random = new Random(seed);
        }

        long freeAt(int resource) {
            return Math.max(processor[resource / 3], port[resource]);
        }

        /** Serves an event and returns the times of those that it causes. Costs may be 0 or negative. */
        long[] serve(Event event) {
            served.add(event);
            processor[event.operation() % 6 / 3] = event.time() + random.nextInt(-1, 6);
            port[event.operation() % 6] = event.time() + random.nextInt(-1, 12);
            return random.longs(created < EVENTS ? random.nextInt(1, 4) : 0, event.time() - 1, event.time() + 9)
                    .toArray();
        }
    }

    @Property(tries = 200, seed = "1")
    void waitingInLineEqualsQueueingEveryEventAgain(@ForAll long seed) {
        Clocks plain = new Clocks(seed);
        PriorityQueue<Event> queue = new PriorityQueue<>(List.of(new Event(0, plain.created++, 0, false)));
        for (Event event = queue.poll(); event != null; event = queue.poll()) {
            long freeAt = plain.freeAt(event.operation() % 6);
            if (event.time() < freeAt) {
                queue.add(event.at(freeAt));
            } else {
                for (long time : plain.serve(event)) {
                    queue.add(new Event(time, plain.created++, plain.random.nextInt(600), false));
                }
            }
        }

        Clocks lined = new Clocks(seed);
        Agenda agenda = new Agenda(6);
        agenda.add(0, lined.created++, false);
        for (Event event = agenda.next(); event != null; event = agenda.next()) {
            int resource = event.operation() % 6;
            if (event.time() < lined.freeAt(resource)) {
                agenda.defer(event, resource, lined.freeAt(resource));
            } else {
                for (long time : lined.serve(event)) {
                    lined.created++;
                    agenda.add(time, lined.random.nextInt(600), false);
                }
                agenda.served(event, resource, lined.freeAt(resource));
            }
        }
        assertThat(lined.served).hasSizeGreaterThanOrEqualTo(EVENTS).isEqualTo(plain.served);
    }
}
