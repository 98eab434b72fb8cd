#include "api/host/state.h"

void launch_report(Session *session, const LaunchRecord *record)
{
    Text text = {0};
    FOR_EACH(finding, &record->findings.list)
        finding_render(finding, session->colour, &text);
    if (record->result.fault)
        finding_render(record->result.fault, session->colour, &text);
    if (text.length)
        session_say(session, "in %s:\n%s", record->launcher->launch->kernel->signature.name,
                    text.data);
    if (record->result.fault || findings_first_error(&record->findings))
        json_decref(
            session_ask(session, json_pack("{si}", "status", record->result.fault ? 3 : 1)));
    text_free(&text);
}
