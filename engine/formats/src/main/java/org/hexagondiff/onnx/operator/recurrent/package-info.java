/** LSTM, GRU and RNN, unrolled over a fixed length. */
@NullMarked
package org.hexagondiff.onnx.operator.recurrent;

import org.jspecify.annotations.NullMarked;
