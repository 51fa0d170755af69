/** Which libfabric providers of a saved listing meet a set of hints, and why the others do not. */
@NullMarked
package org.collsim.transport.provider;

import org.jspecify.annotations.NullMarked;
