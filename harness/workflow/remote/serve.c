#include "workflow/remote/questions.h"

#include "workflow/doctor.h"

static json_t *answer_doctor(const Inquiry *inquiry, GError **error)
{
	return doctor_examine_worker(inquiry->context, inquiry->index, error);
}

void questions_serve(const Context *context)
{
	static const Question questions[] = {
		{ "inspect", answer_inspect },         { "try_build", answer_try_build },
		{ "find_tools", answer_find_tools },   { "overlaps", answer_overlaps },
		{ "wheel_files", answer_wheel_files }, { "snapshot", answer_snapshot },
		{ "doctor", answer_doctor },           { NULL, NULL },
	};

	server_run(context, questions);
}
