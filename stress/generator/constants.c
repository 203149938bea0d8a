#include "stress/generator/constants.h"

#include "stress/calls/object.h"
#include "stress/catalogue/module.h"
#include "stress/text/text.h"

#include <Zydis/Zydis.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BLOCKS = 1024, MOST_INSTRUCTIONS = 8192, LONGEST_TABLE = 32 };

typedef struct block {
    uint64_t address;
    char spelled[16]; /* on the way there */
} block;

typedef struct walk {
    module file;
    relocations pointers;
    constants *found;
    ZydisDecoder decoder;
    block blocks[MOST_BLOCKS]; /* every one that was ever queued */
    size_t block_count;
    size_t instructions;
    int64_t bias;                /* just taken from a register, as a switch or a range test does */
    char spelled[CONSTANT_SIZE]; /* by the latest run of comparisons with characters */
} walk;

static void add(constant_list *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], text) == 0)
            return;
    if (list->count < MOST_CONSTANTS)
        snprintf(list->items[list->count++], CONSTANT_SIZE, "%s", text);
}

static void add_integer(constant_list *list, uint64_t bits)
{
    char text[32];
    snprintf(text, sizeof text, "%" PRId64, (int64_t)bits);
    add(list, text);
}

static void add_real(constants *found, double number)
{
    char text[32];
    snprintf(text, sizeof text, "%.17g", number);
    if (fabs(number) > 1e-30 && fabs(number) < 1e30)
        add(&found->reals, text);
}

/* A strict bound is passed only by its neighbour. */
static void add_neighbouring_reals(constants *found)
{
    for (size_t i = 0, exact = found->reals.count; i < exact; i++) {
        double bound = strtod(found->reals.items[i], NULL);
        add_real(found, nextafter(bound, INFINITY));
        add_real(found, nextafter(bound, -INFINITY));
    }
}

/* The length of the printable string that starts the extent; 0 if none does. */
static size_t string_length(extent place)
{
    const char *text = (const char *)place.bytes;
    size_t room = place.size < CONSTANT_SIZE ? place.size : CONSTANT_SIZE;
    size_t length = room ? strnlen(text, room) : 0;
    return length < room && text_span(text, length, TEXT_LINE) == length ? length : 0;
}

static void add_string(constants *found, const char *text)
{
    if (strncmp(text, DESCRIPTOR_TAG, strlen(DESCRIPTOR_TAG)) == 0)
        add(&found->descriptors, text);
    else
        add(strchr(text, ' ') == strrchr(text, ' ') ? &found->words : &found->sentences, text);
}

static void add_literals(const walk *self, bool all)
{
    extent rest = module_literals(&self->file);
    if (!all && rest.size && !memmem(rest.bytes, rest.size, DESCRIPTOR_TAG, strlen(DESCRIPTOR_TAG)))
        return;
    while (rest.size > 0) {
        const char *text = (const char *)rest.bytes;
        size_t length = string_length(rest);
        if (length > 1 && (all || strstr(text, DESCRIPTOR_TAG)))
            add_string(self->found, all ? text : strstr(text, DESCRIPTOR_TAG));
        rest.bytes += length + 1;
        rest.size -= length + 1;
    }
}

static void queue(walk *self, uint64_t address)
{
    for (size_t i = 0; i < self->block_count; i++)
        if (self->blocks[i].address == address)
            return;
    if (self->block_count == MOST_BLOCKS)
        return;
    block *next = &self->blocks[self->block_count++];
    next->address = address;
    memcpy(next->spelled, self->spelled, sizeof next->spelled - 1);
}

/* A switch's jumps or its strings, which are relative to the table; or plain numbers. */
static void note_numbers(walk *self, uint64_t address, extent table)
{
    for (size_t i = 0; i < LONGEST_TABLE && (i + 1) * sizeof(int32_t) <= table.size; i++) {
        int32_t entry;
        memcpy(&entry, table.bytes + i * sizeof entry, sizeof entry);
        uint64_t target = address + (uint64_t)entry;
        extent before = module_at(&self->file, target - 1);
        extent place = module_at(&self->file, target);
        if (entry < 0 && place.is_code)
            queue(self, target);
        else if (before.size && !*before.bytes && string_length(place) > 1)
            add_string(self->found, (const char *)place.bytes);
        else if (i < LONGEST_TABLE / 4)
            add_integer(&self->found->mentioned, (uint64_t)entry);
    }
}

static void note_address(walk *self, uint64_t address, unsigned depth);

/* An array of pointers, or of small structs that hold them. Gives whether it is one. */
static bool note_pointers(walk *self, uint64_t address, unsigned depth)
{
    enum { WIDEST_GAP = 3 };
    bool any = false;
    for (size_t i = 0, gap = 0; depth > 0 && i < LONGEST_TABLE && gap < WIDEST_GAP; i++) {
        const relocation *pointer = relocation_at(self->pointers, address + i * sizeof address);
        uint64_t target = pointer ? pointer->target : 0;
        gap = target ? 0 : gap + 1;
        any |= target != 0;
        if (target)
            note_address(self, target, depth - 1);
    }
    return any;
}

static void note_address(walk *self, uint64_t address, unsigned depth)
{
    extent place = module_at(&self->file, address);
    if (place.is_code)
        queue(self, address);
    if (place.is_code || !place.size || note_pointers(self, address, depth))
        return;
    if (string_length(place))
        add_string(self->found, (const char *)place.bytes);
    if (string_length(place) < 2 && depth > 0)
        note_numbers(self, address, place);
}

/* A compiler turns a comparison with a short string into comparisons with its bytes. Those look
 * just like alternatives for one byte, so this takes each both ways. */
static void note_spelling(walk *self, const void *bytes, size_t size)
{
    char piece[sizeof(__int128) + 1] = {0};
    memcpy(piece, bytes, size < sizeof piece ? size : sizeof piece - 1);
    if (!string_length((extent){(unsigned char *)piece, sizeof piece, false})) {
        *self->spelled = '\0';
        return;
    }
    strncat(self->spelled, piece, sizeof self->spelled - strlen(self->spelled) - 1);
    add(&self->found->words, piece);
    add(&self->found->words, self->spelled);
}

static void note_load(walk *self, uint64_t address, const ZydisDecodedOperand *operand)
{
    extent place = module_at(&self->file, address);
    size_t size = operand->size / 8U;
    const relocation *pointer = relocation_at(self->pointers, address);
    union {
        double wide;
        float narrow;
        uint64_t bits;
    } value = {0};
    if (pointer)
        note_address(self, pointer->target, 1);
    if (pointer || size == 0 || place.size < size)
        return;
    memcpy(&value, place.bytes, size < sizeof value ? size : sizeof value);
    if (size > sizeof value)
        note_spelling(self, place.bytes, size);
    else if (operand->element_type == ZYDIS_ELEMENT_TYPE_FLOAT64)
        add_real(self->found, value.wide);
    else if (operand->element_type == ZYDIS_ELEMENT_TYPE_FLOAT32)
        add_real(self->found, value.narrow);
    else
        add_integer(&self->found->compared, value.bits);
}

static void note_comparison(walk *self, uint64_t number)
{
    enum { MOST_CASES = 12 };
    constants *found = self->found;
    uint64_t bias = (uint64_t)self->bias;
    add_integer(&found->compared, number + bias);
    for (uint64_t i = 0; i < number && i < MOST_CASES && (bias || number < MOST_CASES); i++)
        add_integer(bias ? &found->compared : &found->mentioned, bias + i);
    add_integer(&found->mentioned, number + bias + 1);
    add_integer(&found->mentioned, number + bias - 1);
    add_integer(&found->mentioned, number);
    self->bias = 0;
}

static void note_immediate(walk *self, ZydisMnemonic mnemonic, const ZydisDecodedOperand *target,
                           uint64_t number)
{
    bool on_stack =
        target->type == ZYDIS_OPERAND_TYPE_REGISTER && target->reg.value == ZYDIS_REGISTER_RSP;
    bool is_long = number + INT32_MAX > UINT32_MAX;
    if (on_stack || mnemonic == ZYDIS_MNEMONIC_PUSH)
        return;
    if (mnemonic == ZYDIS_MNEMONIC_CMP || (mnemonic == ZYDIS_MNEMONIC_SUB && self->bias))
        note_comparison(self, number);
    else
        add_integer(is_long ? &self->found->compared : &self->found->mentioned, number);

    if (mnemonic == ZYDIS_MNEMONIC_SUB)
        self->bias = (int64_t)number;
    if (mnemonic == ZYDIS_MNEMONIC_ADD && (int64_t)number < 0)
        self->bias = (int64_t)(0 - number);
    if (mnemonic == ZYDIS_MNEMONIC_SUB || mnemonic == ZYDIS_MNEMONIC_XOR)
        add_integer(&self->found->compared, number);
    if (is_long || mnemonic == ZYDIS_MNEMONIC_CMP || mnemonic == ZYDIS_MNEMONIC_XOR ||
        (mnemonic == ZYDIS_MNEMONIC_SUB && number > ' '))
        note_spelling(self, &number, sizeof number);
}

static void note_operand(walk *self, const ZydisDecodedInstruction *instruction,
                         const ZydisDecodedOperand *operands, size_t index, uint64_t at)
{
    const ZydisDecodedOperand *operand = &operands[index];
    bool is_memory = operand->type == ZYDIS_OPERAND_TYPE_MEMORY;
    bool is_immediate = operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
    bool takes_address = instruction->mnemonic == ZYDIS_MNEMONIC_LEA;
    uint64_t address;
    if (ZYAN_SUCCESS(ZydisCalcAbsoluteAddress(instruction, operand, at, &address))) {
        if (is_memory && !takes_address)
            note_load(self, address, operand);
        else
            note_address(self, address, 1);
    } else if (is_immediate) {
        note_immediate(self, instruction->mnemonic, operands, operand->imm.value.u);
    } else if (is_memory && takes_address && operand->mem.disp.value < 0 &&
               operand->mem.base != ZYDIS_REGISTER_RBP) {
        self->bias = -operand->mem.disp.value;
    }
}

/* Goes on past conditional jumps and calls, to the end of the straight line. */
static void walk_block(walk *self, const block *start)
{
    uint64_t at = start->address;
    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    memcpy(self->spelled, start->spelled, sizeof start->spelled);
    self->bias = 0;
    for (extent code = module_at(&self->file, at);
         code.is_code && self->instructions++ < MOST_INSTRUCTIONS &&
         ZYAN_SUCCESS(
             ZydisDecoderDecodeFull(&self->decoder, code.bytes, code.size, &instruction, operands));
         code.bytes += instruction.length, code.size -= instruction.length) {
        for (size_t i = 0; i < instruction.operand_count_visible; i++)
            note_operand(self, &instruction, operands, i, at);
        ZydisInstructionCategory category = instruction.meta.category;
        if (category == ZYDIS_CATEGORY_RET || category == ZYDIS_CATEGORY_UNCOND_BR)
            return;
        if (category == ZYDIS_CATEGORY_CALL)
            self->bias = 0;
        at += instruction.length;
    }
}

void constants_find(constants *found, const listed_plugin *plugin, uint64_t address)
{
    walk self = {
        .file = module_open(plugin->info.path), .pointers = plugin->pointers, .found = found};
    ZydisDecoderInit(&self.decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    bool followed = self.file.is_x86_64 && module_at(&self.file, address).is_code;
    if (followed)
        queue(&self, address);
    for (size_t i = 0; i < self.block_count; i++)
        walk_block(&self, &self.blocks[i]);
    add_neighbouring_reals(found);
    add_literals(&self, !followed);
    module_close(&self.file);
}
