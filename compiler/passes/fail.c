/* The parts of a run-time check. */
#include "passes/fail.h"

enum { LONGEST_STEP = 3 };

ir_node *fail_unsigned(ir_builder *b, ir_node *index) {
    return ir_convert(b, ir_kind_size(index->type.kind) == 4 ? IR_U32 : IR_U64, index);
}

ir_node *fail_outside(ir_builder *b, ir_node *index, ir_node *extent) {
    ir_node *place = fail_unsigned(b, index);
    return ir_unary(b, IR_NOT, ir_binary(b, IR_LT, place, ir_convert(b, place->type.kind, extent)));
}

static void emit(ir_builder *b, const ir_node *check, ir_node *bad, ir_node *index, ir_node *limit,
                 bool blame) {
    ir_node *zero = ir_int(b, IR_I32, 0);
    ir_node *operands[3 + IR_AXES] = {bad, index ? index : zero, limit ? limit : zero};
    for (uint32_t axis = 0; axis < IR_AXES; axis++)
        operands[3 + axis] = blame ? ir_position(b, axis) : ir_int(b, IR_I64, -1);
    ir_emit(b, &(ir_node){.op = IR_FAIL,
                          .type = ir_scalar(IR_VOID),
                          .operands = operands,
                          .operand_count = COUNT_OF(operands),
                          .site = check->site});
}

void fail_if(ir_builder *b, const ir_node *check, ir_node *bad, ir_node *index, ir_node *limit) {
    emit(b, check, bad, index, limit, true);
}

void fail_launch_if(ir_builder *b, const ir_node *check, ir_node *bad, ir_node *index,
                    ir_node *limit) {
    emit(b, check, bad, index, limit, false);
}

int32_t fail_step_of(const ir_node *check) {
    const ir_node *index = check->operands[0];
    const bool adds = check->op == IR_SUBSCRIPT && index->op == IR_ADD &&
                      index->type.kind == IR_I32 && ir_is_const(index->operands[1]);
    return adds && index->operands[1]->detail.bits <= LONGEST_STEP
               ? (int32_t)index->operands[1]->detail.bits
               : 0;
}
