/** Shows the layers below the collectives: transports, datatypes and providers. */
@NullMarked
package org.collsim.report.layer;

import org.jspecify.annotations.NullMarked;
