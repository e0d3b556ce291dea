/** Each kind of result, ready to be shown as text, JSON or a page. */
@NullMarked
package org.hexagondiff.app.report.reply;

import org.jspecify.annotations.NullMarked;
