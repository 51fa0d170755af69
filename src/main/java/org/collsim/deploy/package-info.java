/** What an administrator installs. */
@NullMarked
package org.collsim.deploy;

import org.jspecify.annotations.NullMarked;
