/** Shows today what next year's schema will do to an application. See {@link FutureRecords}. */
@NullMarked
package dev.carryover.testkit;

import org.jspecify.annotations.NullMarked;
