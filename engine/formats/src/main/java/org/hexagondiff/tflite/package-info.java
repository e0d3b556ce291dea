/** TFLite files to graphs. */
@NullMarked
package org.hexagondiff.tflite;

import org.jspecify.annotations.NullMarked;
