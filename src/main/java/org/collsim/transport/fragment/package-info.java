/** Where a transport cuts a message. */
@NullMarked
package org.collsim.transport.fragment;

import org.jspecify.annotations.NullMarked;
