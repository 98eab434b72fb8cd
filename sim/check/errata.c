/* RDNA's hazards, which count as those of `hazard`. Most rules are those of isa/errata.h. */
#include "sim/check/checker.h"

/* A message follows the name of its register, if it has one. */
static const struct {
    const char *message, *cause;
} descriptions[ERRATUM_COUNT] = {
    [ERRATUM_VMEM_TO_SCALAR_WRITE] =
        {"is overwritten before a memory instruction is certain to have read it",
         "that instruction"},
    [ERRATUM_SMEM_TO_VECTOR_WRITE] =
        {"is overwritten before a scalar load is certain to have read it", "the load"},
    [ERRATUM_VCMPX_EXEC_WAR] = {"the VALU may overwrite EXEC before another unit has read it",
                                "the read"},
    [ERRATUM_LDS_BRANCH_VMEM] =
        {"an LDS access and a vector memory access may go wrong with only a branch between them",
         "the first"},
    [ERRATUM_VCMPX_PERMLANE] = {"a lane permute may miss the EXEC of a v_cmpx just before it",
                                "the v_cmpx"},
    [ERRATUM_ATOMIC_DENORM_MODE] = {"s_denorm_mode may reach a float atomic just before it",
                                    "the atomic"},
    [ERRATUM_TRANS_USE] = {"is read before a transcendental is certain to have written it",
                           "the transcendental"},
    [ERRATUM_PARTIAL_FORWARDING] =
        {"may be read wrongly, as EXEC changed between its write and that of another source",
         "the write"},
    [ERRATUM_MASK_WRITE] =
        {"may give its old value, as the VALU read it as a mask before it was rewritten",
         "the write"},
    [ERRATUM_VALU_READ_SGPR] =
        {"may give its old value, as the VALU read its pair before it was rewritten", "the write"},
    [ERRATUM_WMMA] = {"a matrix instruction may misread, as A, B or its indices, the result of one "
                      "just before it",
                      "that one"},
    [ERRATUM_DEALLOCATION] =
        {"the message that frees the VGPRs may go wrong without an s_nop before it", NULL},
};

static bool begin(const Watch *watch, uint64_t cause, FindingSeverity severity, Report *report)
{
    *report = (Report){.kind = "hazard",
                       .severity = severity,
                       .address = watch->step->address,
                       .cause = cause,
                       .lane = NO_LANE};
    /* A warning gives way to an error at the same place. */
    report->demand = severity == FINDING_ERROR;
    if (!report_open(watch, report))
        return false;
    text_printf(&report->message, "on %s, ", watch->facts->target->name);
    return true;
}

static void report_erratum(const Watch *watch, Erratum erratum, const Inst *remedy)
{
    const char *first = descriptions[erratum.kind].cause;
    uint64_t cause = first ? checker_address_of(watch->checker, erratum.tag) : NO_CAUSE;
    Report report;
    if (!begin(watch, cause, erratum.disputed ? FINDING_WARNING : FINDING_ERROR, &report))
        return;
    if (erratum.code != NO_REGISTER) {
        report_register(watch, erratum.code, &report.message);
        text_add_char(&report.message, ' ');
    }
    text_add(&report.message, descriptions[erratum.kind].message);
    if (first)
        text_printf(&report.cause_message, "%s is here", first);
    report_needs_code(watch, &report, remedy, 1);
    report_finish(watch, &report);
}

static void report_form(const Watch *watch, const char *message, const char *fix)
{
    Report report;
    if (!begin(watch, NO_CAUSE, FINDING_ERROR, &report))
        return;
    text_add(&report.message, message);
    text_add(&report.fix, fix);
    report_finish(watch, &report);
}

static bool overwrites_factor(const Inst *inst)
{
    for (unsigned i = 0; i < 2; i++)
        if ((unsigned)inst->src[i].code - inst->dst[0].code < inst->dst[0].dwords)
            return true;
    return false;
}

/* Nothing that comes before the instruction helps with these. */
static void check_form(const Watch *watch)
{
    enum { FAULTY_OFFSET = 0x3f };
    const Inst *inst = watch->step->inst;
    const Target *target = watch->facts->target;
    if ((inst->op == OP_v_mad_u64_u32 || inst->op == OP_v_mad_i64_i32) && overwrites_factor(inst) &&
        target_has(target, FEATURE_MAD_INTRA_FORWARD_BUG))
        report_form(watch, "a 64-bit multiply-add may go wrong if its result overlaps a factor",
                    "put the result in other registers");
    if (inst->imm == FAULTY_OFFSET && isa_unit(inst) == UNIT_BRANCH &&
        isa_flow(inst) != FLOW_NEXT && target_has(target, FEATURE_OFFSET_3F_BUG))
        report_form(watch, "a branch by 0x3f dwords may go astray", "needs `s_nop 0` after it");
}

static void before(const Watch *watch)
{
    ErrataTracker *tracker = watch->wave;
    const Facts *facts = watch->facts;
    check_form(watch);
    for (Erratum erratum; (erratum = errata_check(tracker, &facts->errata)).kind;) {
        Inst remedy = erratum_remedy(facts->target, erratum, &facts->inst);
        report_erratum(watch, erratum, &remedy);
        /* As the fix would, so that one fault is one finding. */
        ErrataFacts remedy_facts;
        errata_facts(facts->target, &remedy, &remedy_facts);
        errata_issue(tracker, &remedy_facts, watch->step->inst_index);
    }
    errata_issue(tracker, &facts->errata, watch->step->inst_index);
}

static bool cares(const Facts *facts)
{
    return facts->errata.errata;
}

static void keep_tags(uint32_t tags[SCALAR_NUMBERS], ScalarSet pending)
{
    for (unsigned number = 0; number < SCALAR_NUMBERS; number++, pending >>= 1)
        if (!(pending & 1))
            tags[number] = 0;
}

static void normalise(void *wave)
{
    ErrataTracker *tracker = wave;
    keep_tags(tracker->vmem_tags, tracker->vmem_reads);
    keep_tags(tracker->smem_tags, tracker->smem_reads);
    keep_tags(tracker->write_tags, tracker->salu_writes | tracker->valu_writes);
}

_Static_assert(sizeof(ErrataTracker) <= MAX_PATH_BYTES, "it can be kept as a path's state");

const CheckerClass errata_checker = {
    .kinds = CHECK_HAZARD,
    .wave_bytes = sizeof(ErrataTracker),
    .cares = cares,
    .before = before,
    .normalise = normalise,
};
