package org.collsim.timings;

/** Half the round trip of one message between two ranks, as osu_latency and IMB's PingPong print it. */
public record PingPongTime(boolean betweenNodes, long bytes, double micros) {}
