/* RXPA manifests. Anything that is not plainly a valid claim is no claim. */
#ifndef LW_RUNTIME_RXPA_MANIFEST_H
#define LW_RUNTIME_RXPA_MANIFEST_H

#include "runtime/loading/policy.h"

typedef const rxpa_plugin_manifest_v1 *lw_query_v1(void);
typedef const rxpa_plugin_manifest_v2 *lw_query_v2(void);

typedef struct lw_manifest {
    int version;                /* of the query that counts; 0 if there is none */
    const char *id;             /* NULL unless it is valid */
    lw_claim claim;             /* for every procedure, unless `v2` has a query */
    rxpa_plugin_manifest_v2 v2; /* zero unless it is valid, and where its size falls short */
} lw_manifest;

/* Either query may be NULL. */
lw_manifest lw_manifest_read(lw_query_v1 *v1, lw_query_v2 *v2);

/* The same for manifests that were registered. Either may be NULL. */
lw_manifest lw_manifest_take(const rxpa_plugin_manifest_v1 *v1, const rxpa_plugin_manifest_v2 *v2);

lw_claim lw_manifest_claim(const lw_manifest *manifest, const char *procedure);

#endif
