/* SPDX-License-Identifier: MIT */
/* The decoders, compiled anew under the names that VARIANT() gives them. */
#undef PMUTAB_WITH_LZ4
#undef PMUTAB_WITH_DENSE

#define pmutab__lz4_decode VARIANT(lz4_decode)
#define pmutab__dense_decode VARIANT(dense_decode)
#define pmutab__phrase_decode VARIANT(phrase_decode)
#define pmutab__code_end VARIANT(code_end)
#define pmutab__code_search VARIANT(code_search)
#define pmutab__match_copy VARIANT(match_copy)

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "../../lib/core/copy.c"
#include "../../lib/core/dense.c"
#include "../../lib/core/lz4.c"
#include "../../lib/core/phrase.c"
/* NOLINTEND(bugprone-suspicious-include) */
