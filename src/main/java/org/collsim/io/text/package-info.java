/** Words, numbers and tables as text, and JSON. */
@NullMarked
package org.collsim.io.text;

import org.jspecify.annotations.NullMarked;
