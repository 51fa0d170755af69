/** A site as people have it: an install, job scripts and the launches in them. */
@NullMarked
package org.collsim.site;

import org.jspecify.annotations.NullMarked;
