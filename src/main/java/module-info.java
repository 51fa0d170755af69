/** Knows what Open MPI will do with a collective call. Begin at {@link org.collsim.Collsim}. */
// Some of the libraries name their module in their manifest only.
@SuppressWarnings("requires-automatic")
module org.collsim {
    requires transitive org.jspecify;
    requires tools.jackson.jr.ob;
    requires com.samskivert.jmustache;
    requires de.siegmar.fastcsv;
    requires hipparchus.core;
    requires hipparchus.stat;
    requires io.github.javadiffutils;
    requires org.apache.commons.io;
    requires org.apache.commons.lang3;
    requires org.apache.commons.text;

    // The command line
    requires static info.picocli;
    requires static me.tongfei.progressbar;

    // The test kit. Were these transitive, no module could be compiled against this one without them.
    requires static net.jqwik.api;
    requires static org.assertj.core;

    exports org.collsim;
    exports org.collsim.algorithm;
    exports org.collsim.autotune;
    exports org.collsim.batch;
    exports org.collsim.catalogue;
    exports org.collsim.check;
    exports org.collsim.check.compare;
    exports org.collsim.check.map;
    exports org.collsim.check.upgrade;
    exports org.collsim.datatype;
    exports org.collsim.deploy;
    exports org.collsim.io;
    exports org.collsim.mca;
    exports org.collsim.mpi;
    exports org.collsim.plan;
    exports org.collsim.profile;
    exports org.collsim.proof;
    exports org.collsim.release;
    exports org.collsim.report.html;
    exports org.collsim.rules;
    exports org.collsim.score;
    exports org.collsim.select;
    exports org.collsim.sim;
    exports org.collsim.sim.machine;
    exports org.collsim.sim.time;
    exports org.collsim.sim.verify;
    exports org.collsim.testkit;
    exports org.collsim.timings;
    exports org.collsim.transport;
    exports org.collsim.transport.provider;
    exports org.collsim.tune;

    opens org.collsim.report.html to
            com.samskivert.jmustache;
}
