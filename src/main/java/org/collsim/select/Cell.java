package org.collsim.select;

/** A region that is not empty, and the selection that every call in it gets. */
public record Cell(Region region, Selection selection) {}
