package org.collsim.sim.goal;

import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import org.collsim.sim.engine.EventQueue;
import org.collsim.sim.engine.Nanos;
import org.jspecify.annotations.Nullable;

/**
 * LogGOPSim's order of events: by time, then by a serial number that an event keeps when it has to wait.
 *
 * <p>LogGOPSim queues every waiting event again each time its resource is taken, which is quadratic. Here only the
 * lowest serial number of each resource is queued and the others wait behind it. That gives the same order, since none
 * of them could go before it.
 */
final class Agenda {
    /** An operation of the schedule, or the arrival of a send's message. */
    record Event(long time, long serial, int operation, boolean arrival) implements Comparable<Event> {
        Event at(long later) {
            return new Event(later, serial, operation, arrival);
        }

        @Override
        public int compareTo(Event other) {
            return time != other.time ? Long.compare(time, other.time) : Long.compare(serial, other.serial);
        }
    }

    private static final class Lane {
        static final long NOBODY = Long.MAX_VALUE;

        final PriorityQueue<Event> behind = new PriorityQueue<>(1);
        long leader = NOBODY;
    }

    private final EventQueue future = new EventQueue();

    /** The events that the queue held for the present, by serial number, and the first of them not yet taken. */
    private final List<Event> present = new ArrayList<>();

    private int position;

    /** Those added since for the present, or for before it: an empty message has a negative cost in this model. */
    private final PriorityQueue<Event> late = new PriorityQueue<>();

    private final @Nullable Lane[] lines;
    private long serials;

    Agenda(int resources) {
        lines = new Lane[resources];
    }

    void add(long time, int operation, boolean arrival) {
        queue(new Event(time, serials++, operation, arrival));
    }

    @Nullable
    Event next() {
        if (position == present.size() && late.isEmpty() && future.next()) {
            present.clear();
            position = 0;
            do {
                int code = (int) future.second();
                present.add(new Event(future.time(), future.first(), code < 0 ? ~code : code, code < 0));
            } while (future.hasMoreNow() && future.next());
            present.sort(null);
        }
        boolean lateIsFirst =
                position == present.size() || (!late.isEmpty() && late.element().compareTo(present.get(position)) < 0);
        return lateIsFirst ? late.poll() : present.get(position++);
    }

    /** Puts off an event whose resource is busy until the given time. */
    void defer(Event event, int resource, long freeAt) {
        Lane line = lines[resource];
        if (line == null) {
            line = new Lane();
            lines[resource] = line;
        }
        if (event.serial <= line.leader) {
            line.leader = event.serial;
            queue(event.at(freeAt));
        } else {
            line.behind.add(event.at(0));
        }
    }

    /** Notes that an event has had its resource, which is next free at the given time. */
    void served(Event event, int resource, long freeAt) {
        Lane line = lines[resource];
        if (line != null && line.leader == event.serial) {
            line.leader = Lane.NOBODY;
            Event following = line.behind.poll();
            if (following != null) {
                defer(following, resource, Math.max(event.time, freeAt));
            }
        }
    }

    private void queue(Event event) {
        if (Nanos.checked(event.time) <= future.time()) {
            late.add(event);
        } else {
            future.add(event.time, event.serial, event.arrival ? ~event.operation : event.operation);
        }
    }
}
