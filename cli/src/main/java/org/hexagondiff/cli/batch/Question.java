package org.hexagondiff.cli.batch;

import org.hexagondiff.NetworkPair;
import org.hexagondiff.Norm;
import org.hexagondiff.Options;
import org.hexagondiff.Property;
import org.hexagondiff.Result;
import org.hexagondiff.Specification;

/** What a row asks of its pair. */
sealed interface Question {
  Result ask(NetworkPair pair, Specification specification, Options options);

  /** Does the property hold on the file's region? */
  record Holds(Property property) implements Question {
    @Override
    public Result ask(NetworkPair pair, Specification specification, Options options) {
      return pair.verify(specification.region(), property, options);
    }
  }

  /** Does no input satisfy the file's query? */
  record AsWritten() implements Question {
    @Override
    public Result ask(NetworkPair pair, Specification specification, Options options) {
      return pair.verify(specification, options);
    }
  }

  /** How far apart can the networks be on the file's region? */
  record Bound(Norm norm, double gap) implements Question {
    @Override
    public Result ask(NetworkPair pair, Specification specification, Options options) {
      return pair.bound(specification.region(), norm, gap, options);
    }
  }
}
