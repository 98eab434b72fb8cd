/*
 * The API has each atomic operation once for each memory order, and again under the names of its
 * first version. The strongest order serves for all, so the others are aliases of one definition.
 */
#ifndef API_HSA_ORDERS_H
#define API_HSA_ORDERS_H

#define ALSO_NAMED(function, order) \
    __typeof__(function##_relaxed) function##_##order __attribute__((alias(#function "_relaxed")))

#define ALSO_ACQUIRING(function)     \
    ALSO_NAMED(function, scacquire); \
    ALSO_NAMED(function, acquire)

#define ALSO_RELEASING(function)     \
    ALSO_NAMED(function, screlease); \
    ALSO_NAMED(function, release)

#define ALSO_IN_EVERY_ORDER(function)  \
    ALSO_ACQUIRING(function);          \
    ALSO_RELEASING(function);          \
    ALSO_NAMED(function, scacq_screl); \
    ALSO_NAMED(function, acq_rel)

#endif
