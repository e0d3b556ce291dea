/** Each kind of result, ready to be shown as text, JSON or a page. */
@NullMarked
package org.hexagondiff.report.reply;

import org.jspecify.annotations.NullMarked;
