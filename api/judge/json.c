#include "api/judge/verdicts.h"

static void set_number(json_t *object, const char *key, uint64_t number)
{
    json_object_set_new(object, key, json_integer((json_int_t)number));
}

static void set_place(json_t *object, const char *key, const Place *place)
{
    if (!place->file)
        return;
    json_t *json = json_object();
    if (place->line)
        set_number(json, "line", place->line);
    if (place->has_pc)
        set_number(json, "pc", place->pc);
    json_set_text(json, "text", place->text);
    json_object_set_new(object, key, json);
}

static void set_blame(json_t *object, const GuiltyPass *blame)
{
    if (!blame)
        return;
    json_set_text(object, "pass", blame->pass);
    json_object_set_new(object, "pass_certain", json_boolean(blame->is_certain));
    json_set_text(object, "pass_evidence", blame->evidence);
}

static json_t *crash_json(const char *signature, const GuiltyPass *blame)
{
    json_t *json = json_object();
    json_set_text(json, "signature", signature);
    set_blame(json, blame);
    return json;
}

static json_t *mismatch_json(const Mismatch *mismatch, const GuiltyPass *blame)
{
    json_t *json = json_object(), *inputs = json_array();
    json_set_text(json, "kind", mismatch->kind);
    json_set_text(json, "launch", mismatch->launch);
    for (size_t i = 0; i < mismatch->input_count; i++) {
        json_t *input = json_object();
        json_set_text(input, "name", mismatch->inputs[i].name);
        json_set_text(input, "value", mismatch->inputs[i].value);
        json_array_append_new(inputs, input);
    }
    json_object_set_new(json, "inputs", inputs);
    json_set_text(json, "where", mismatch->where);
    json_set_text(json, "expected", mismatch->expected);
    json_set_text(json, "actual", mismatch->actual);
    if (mismatch->lane != NO_LANE)
        set_number(json, "lane", (uint64_t)mismatch->lane);
    set_place(json, "reference", &mismatch->reference);
    set_place(json, "instruction", &mismatch->writer);
    set_place(json, "cause", &mismatch->producer);
    json_set_text(json, "fix", mismatch->fix);
    json_set_text(json, "disputed", mismatch->disputed);
    set_blame(json, blame);
    return json;
}

static void set_blocks(json_t *object, const Judgement *judgement)
{
    set_number(object, "blocks", judgement->blocks);
    set_number(object, "blocks_run", judgement->blocks - judgement->unrun_count);
    if (!judgement->unrun)
        return;
    json_t *list = json_array();
    for (size_t i = 0; i < judgement->unrun_count; i++) {
        json_t *block = json_object();
        json_set_text(block, "function", judgement->unrun[i].function);
        json_set_text(block, "label", judgement->unrun[i].label);
        set_number(block, "line", judgement->unrun[i].line);
        json_array_append_new(list, block);
    }
    json_object_set_new(object, "blocks_not_run", list);
}

json_t *judgement_json(const Judgement *judgement)
{
    json_t *json = json_object();
    json_set_text(json, "file", judgement->file);
    json_set_text(json, "function", judgement->function);
    json_set_text(json, "mcpu", judgement->mcpu);
    if (judgement->wave_lanes)
        set_number(json, "wave_size", judgement->wave_lanes);
    json_set_text(json, "verdict", verdict_name(judgement->verdict));
    set_number(json, "bytes_compared", judgement->bytes_compared);
    set_number(json, "bytes_dropped", judgement->bytes_dropped);
    set_number(json, "trials", judgement->trials);
    set_blocks(json, judgement);
    json_set_text(json, "reason", judgement->reason);
    if (judgement->mismatch)
        json_object_set_new(json, "mismatch", mismatch_json(judgement->mismatch, judgement->blame));
    if (judgement->crash)
        json_object_set_new(json, "crash", crash_json(judgement->crash, judgement->blame));
    json_set_text(json, "case", judgement->case_path);
    json_set_text(json, "report", judgement->report_path);
    return json;
}
