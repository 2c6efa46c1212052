/* Siting: where to put barns so that the farms travel least. */
#ifndef WAYFIELD_SITE_H
#define WAYFIELD_SITE_H

#include <wayfield/map.h>

typedef enum wf_objective {
    WF_SUM,   /* the least total of weight times cost */
    WF_MAX,   /* the least cost for the worst-served farm; ignores weights */
    WF_COVER, /* the most weight within a cost */
} wf_objective;

#endif
