package org.collsim.testkit;

import org.collsim.select.Configuration;

/** Import {@link #assertThat} statically, beside AssertJ's own. */
public final class CollsimAssertions {
    private CollsimAssertions() {}

    public static ConfigurationAssert assertThat(Configuration configuration) {
        return new ConfigurationAssert(configuration);
    }
}
