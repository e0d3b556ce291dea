/** Proves two neural networks equivalent on a region, or finds an input on which they differ. */
@SuppressWarnings("module")
module org.hexagondiff {
  requires jdk.management;
  requires static jdk.incubator.vector;
  requires org.eclipse.collections.api;
  requires org.eclipse.collections.impl;
  requires org.hexagondiff.formats;
  requires org.hexagondiff.model;
  requires transitive org.jspecify;

  exports org.hexagondiff;
}
