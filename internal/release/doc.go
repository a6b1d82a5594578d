// Package release tests that what was built against the first release, 74674d1, still works.
//
// testdata/plugin-kit.zip is that release's systems and examples/plugins folders,
// less their tests. testdata/api.gz is its exported API, which .ci/api compares with today's.
package release
