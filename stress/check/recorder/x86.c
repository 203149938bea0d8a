/* All that is particular to x86-64.
 *
 * An instruction that faults on a watched page is recorded, and then run from a copy with the page
 * open. The copy is followed by a jump that closes the page again. That takes one signal, where a
 * single step takes two, and it leaves SIGTRAP to a debugger. If the page has a mirror it stays
 * closed, and a GS prefix, which Linux leaves to programs, sends the copy's access there. */
#include "stress/check/recorder/parts.h"
#include "stress/check/runner/turns.h"

#include <Zydis/Zydis.h>
#include <asm/hwcap2.h>
#include <cpuid.h>
#include <errno.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { COPY_SIZE = 64, THUNK_SIZE = 48, WRITE_FAULT = 2, DIRECTION_FLAG = 0x400 };
enum { GS_PREFIX = 0x65, WIDEST_VECTOR = 64 };
enum { RESTING = MOST_THREADS * COPY_SIZE, THUNKS = PAGE };
enum { OWN_RESTORER = 0x04000000, SIGNAL_SET_SIZE = 8 };

/* What a stub saves, lowest address first. It returns to `word`. */
typedef struct saved {
    uintptr_t arguments[ARGUMENT_REGISTERS];
    uintptr_t rax, r10, r11, rbp, flags;
    uintptr_t word;
} saved;

void import_stub(void), copy_stub(void), return_from_signal(void);
void import_reached(saved *state), copy_ended(saved *state);
extern const char undispatched_start[], undispatched_end[];

/* A stub calls C and changes no register. The mask covers x87, SSE, AVX and AVX-512. */
__asm__(".macro stub name, function, skipped\n"
        "\\name: pushfq; push %rbp; push %r11; push %r10; push %rax\n"
        "  push %r9; push %r8; push %rcx; push %rdx; push %rsi; push %rdi\n"
        "  mov %rsp, %rbp; sub $2752, %rsp; and $-64, %rsp; cld\n"
        "  xor %edx, %edx\n"
        "  .irp offset, 512, 520, 528, 536, 544, 552, 560, 568\n"
        "  mov %rdx, \\offset(%rsp)\n"
        "  .endr\n"
        "  mov $0xe7, %eax; xsave (%rsp)\n"
        "  mov %rbp, %rdi; call \\function\n"
        "  xor %edx, %edx; mov $0xe7, %eax; xrstor (%rsp); mov %rbp, %rsp\n"
        "  pop %rdi; pop %rsi; pop %rdx; pop %rcx; pop %r8; pop %r9\n"
        "  pop %rax; pop %r10; pop %r11; pop %rbp; popfq; ret $\\skipped\n"
        ".endm\n"
        ".pushsection .text\n"
        ".globl import_stub, copy_stub, return_from_signal, system_call\n"
        ".globl undispatched_start, undispatched_end\n"
        "stub import_stub, import_reached, 0\n"
        "stub copy_stub, copy_ended, 128\n"
        "undispatched_start:\n"
        "return_from_signal: movq $15, %rax; syscall\n"
        "system_call: mov %rdi, %rax; mov (%rsi), %rdi; mov 16(%rsi), %rdx; mov 24(%rsi), %r10\n"
        "  mov 32(%rsi), %r8; mov 40(%rsi), %r9; mov 8(%rsi), %rsi; syscall; ret\n"
        "undispatched_end:\n"
        ".popsection\n");

/* A copy for each seat, a flag, then the thunks. It is mapped among the libraries, within reach of
 * their relative addresses. */
static uint8_t *code;
static ZydisDecoder decoder;
static bool can_set_gs;
static _Thread_local uintptr_t after_copy;

bool processor_can_record(void)
{
    unsigned a, b, c, d;
    return __get_cpuid(1, &a, &b, &c, &d) && (c & bit_OSXSAVE);
}

uintptr_t decoder_address(void)
{
    return (uintptr_t)ZydisDecoderDecodeFull;
}

void *plain_memset(void *start, int byte, size_t count)
{
    void *at = start;
    __asm__ volatile("rep stosb" : "+D"(at), "+c"(count) : "a"(byte) : "memory");
    return start;
}

/* push $word; jmp *0(%rip); .quad stub */
static void write_jump(uint8_t *at, uint32_t word, void (*stub)(void))
{
    at[0] = 0x68;
    memcpy(at + 1, &word, sizeof word);
    memcpy(at + 5, (uint8_t[]){0xff, 0x25, 0, 0, 0, 0}, 6);
    memcpy(at + 11, &stub, sizeof stub);
}

uintptr_t thunk_for(size_t index, uintptr_t target)
{
    if (!code)
        code = mmap(NULL, THUNKS + MOST_IMPORTS * THUNK_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (code == MAP_FAILED)
        return 0;
    /* cmpb $0, RESTING(%rip); je 1f; jmp *0(%rip); .quad target; 1: */
    uint8_t *thunk = code + THUNKS + index * THUNK_SIZE;
    int32_t to_flag = (int32_t)(code + RESTING - (thunk + 7));
    memcpy(thunk, (uint8_t[]){0x80, 0x3d, 0, 0, 0, 0, 0, 0x74, 14, 0xff, 0x25, 0, 0, 0, 0}, 15);
    memcpy(thunk + 2, &to_flag, sizeof to_flag);
    memcpy(thunk + 15, &target, sizeof target);
    write_jump(thunk + 23, (uint32_t)index, import_stub);
    return (uintptr_t)thunk;
}

void thunks_rest(bool resting)
{
    code[RESTING] = resting;
}

__attribute__((used)) void import_reached(saved *state)
{
    int error = errno;
    state->word = import_called(state->word, state->arguments, (uintptr_t)(state + 1));
    errno = error;
}

__attribute__((used)) void copy_ended(saved *state)
{
    state->word = after_copy;
    access_end();
    step_out(true);
}

/* Its index in a signal's context; -1 unless it is a whole general register. */
static int register_index(ZydisRegister which)
{
    static const int indexes[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                  REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                  REG_R12, REG_R13, REG_R14, REG_R15};
    bool is_general = which >= ZYDIS_REGISTER_RAX && which <= ZYDIS_REGISTER_R15;
    return is_general ? indexes[which - ZYDIS_REGISTER_RAX] : -1;
}

static uintptr_t register_value(const greg_t *registers, ZydisRegister which)
{
    return register_index(which) < 0 ? 0 : (uintptr_t)registers[register_index(which)];
}

/* call rel32, or call *rel32(%rip) */
bool follows_named_call(uintptr_t address)
{
    const uint8_t *after = pointer_to(address);
    return after[-5] == 0xe8 || (after[-6] == 0xff && after[-5] == 0x15);
}

typedef struct instruction {
    uintptr_t pc;
    ZydisDecodedInstruction is;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} instruction;

static uintptr_t address_of(const instruction *in, const ZydisDecodedOperandMem *memory,
                            const greg_t *registers)
{
    uintptr_t base = memory->base == ZYDIS_REGISTER_RIP ? in->pc + in->is.length
                                                        : register_value(registers, memory->base);
    return base + register_value(registers, memory->index) * memory->scale +
           (uintptr_t)memory->disp.value;
}

static access_made describe(const instruction *in, const ZydisDecodedOperand *operand,
                            const greg_t *registers)
{
    ZydisMnemonic name = in->is.mnemonic;
    access_made made = {address_of(in, &operand->mem, registers), operand->size / 8U, EVENT_READ,
                        0};
    if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
        made.kind = operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ ? EVENT_UPDATE : EVENT_WRITE;
    if (in->is.attributes & ZYDIS_ATTRIB_HAS_LOCK || name == ZYDIS_MNEMONIC_XCHG)
        made.kind = EVENT_ATOMIC;
    if (name == ZYDIS_MNEMONIC_CMPXCHG || name == ZYDIS_MNEMONIC_CMPXCHG16B)
        made.marks = MARK_COMPARES;
    bool moves = name == ZYDIS_MNEMONIC_MOV || name == ZYDIS_MNEMONIC_MOVZX ||
                 name == ZYDIS_MNEMONIC_MOVSX || name == ZYDIS_MNEMONIC_MOVSXD;
    if (moves && made.address % made.size == 0)
        made.marks = MARK_MOVE;
    if (in->is.attributes & ZYDIS_ATTRIB_HAS_REP && !(registers[REG_EFL] & DIRECTION_FLAG))
        made.size *= (size_t)registers[REG_RCX];
    return made;
}

/* Of a masked or scattered access, only the byte that faulted is certain. */
static size_t list_accesses(const instruction *in, const greg_t *registers, uintptr_t fault,
                            access_made *accesses)
{
    size_t count = 0;
    bool explained = false;
    for (size_t i = 0; i < in->is.operand_count; i++) {
        const ZydisDecodedOperand *operand = &in->operands[i];
        if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY || operand->mem.type != ZYDIS_MEMOP_TYPE_MEM)
            continue;
        accesses[count] = describe(in, operand, registers);
        explained |= fault - accesses[count].address < accesses[count].size;
        count++;
    }
    if (explained && in->is.avx.mask.reg <= ZYDIS_REGISTER_K0)
        return count;
    accesses[0] =
        (access_made){fault, 1, registers[REG_ERR] & WRITE_FAULT ? EVENT_WRITE : EVENT_READ, 0};
    return 1;
}

static bool is_branch(const instruction *in)
{
    return in->is.mnemonic == ZYDIS_MNEMONIC_CALL || in->is.mnemonic == ZYDIS_MNEMONIC_JMP;
}

static bool loads_register(const instruction *in)
{
    return in->is.mnemonic == ZYDIS_MNEMONIC_MOV &&
           in->operands->type == ZYDIS_OPERAND_TYPE_REGISTER &&
           register_index(in->operands->reg.value) >= 0;
}

/* Does what the instruction would, given the word that it reads. A branch would never come back to
 * the end of its copy, and a word that is known needs no page opened. */
static void emulate(const instruction *in, uintptr_t word, greg_t *registers)
{
    uintptr_t next = in->pc + in->is.length;
    if (in->is.mnemonic == ZYDIS_MNEMONIC_CALL) {
        registers[REG_RSP] -= (greg_t)sizeof next;
        memcpy(pointer_to((uintptr_t)registers[REG_RSP]), &next, sizeof next);
    }
    if (!is_branch(in))
        registers[register_index(in->operands->reg.value)] = (greg_t)word;
    registers[REG_RIP] = (greg_t)(is_branch(in) ? word : next);
    access_end();
    step_out(true);
}

/* The operand that a segment prefix would move; NULL if there is none, or no room for one. */
static const ZydisDecodedOperand *movable_operand(const instruction *in)
{
    if (in->is.attributes & ZYDIS_ATTRIB_HAS_SEGMENT ||
        in->is.length == ZYDIS_MAX_INSTRUCTION_LENGTH)
        return NULL;
    for (const ZydisDecodedOperand *each = in->operands;
         each < in->operands + in->is.operand_count_visible; each++)
        if (each->type == ZYDIS_OPERAND_TYPE_MEMORY && each->mem.type == ZYDIS_MEMOP_TYPE_MEM)
            return each;
    return NULL;
}

/* How far the access that faulted must be moved to be in a mirror; 0 if it cannot be. */
static uintptr_t find_detour(const instruction *in, const greg_t *registers, uintptr_t fault)
{
    const ZydisDecodedOperand *operand = can_set_gs ? movable_operand(in) : NULL;
    access_made made = operand ? describe(in, operand, registers) : (access_made){0};
    if (fault - made.address >= made.size || made.size > WIDEST_VECTOR)
        return 0;
    uintptr_t mirror = pages_bypass(made.address, made.size, registers[REG_ERR] & WRITE_FAULT);
    return mirror ? mirror - made.address : 0;
}

static void run_copy(const instruction *in, uintptr_t detour, greg_t *registers)
{
    static const uint8_t skip_red_zone[] = {0x48, 0x8d, 0x64, 0x24, 0x80};
    uint8_t *copy = code + (size_t)turns_seat() * COPY_SIZE;
    registers[REG_RIP] = (greg_t)copy;
    if (detour) {
        __asm__ volatile("wrgsbase %0" : : "r"(detour));
        *copy++ = GS_PREFIX;
    }
    memcpy(copy, pointer_to(in->pc), in->is.length);
    if (in->is.attributes & ZYDIS_ATTRIB_IS_RELATIVE) {
        int64_t distance = in->is.raw.disp.value + (int64_t)(in->pc - (uintptr_t)copy);
        if (distance != (int32_t)distance)
            give_up(SNAG_UNFOLLOWED);
        memcpy(copy + in->is.raw.disp.offset, &distance, sizeof(int32_t));
    }
    memcpy(copy + in->is.length, skip_red_zone, sizeof skip_red_zone);
    write_jump(copy + in->is.length + sizeof skip_red_zone, 0, copy_stub);
    after_copy = in->pc + in->is.length;
}

static void follow(greg_t *registers, uintptr_t fault)
{
    instruction in = {.pc = (uintptr_t)registers[REG_RIP]};
    if (!ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, pointer_to(in.pc),
                                             ZYDIS_MAX_INSTRUCTION_LENGTH, &in.is, in.operands)))
        give_up(SNAG_UNFOLLOWED);
    uintptr_t known =
        is_branch(&in) || loads_register(&in) ? use_import_slot(fault, false, in.pc) : 0;
    if (known) {
        pages_tire(fault, false, SLIGHT);
        emulate(&in, known, registers);
        return;
    }
    access_made accesses[ZYDIS_MAX_OPERAND_COUNT];
    size_t count = list_accesses(&in, registers, fault, accesses);
    access_begin(accesses, count, in.pc, (uintptr_t)registers[REG_RSP]);
    uintptr_t detour = find_detour(&in, registers, fault);
    if (!detour)
        pages_open(fault, registers[REG_ERR] & WRITE_FAULT);
    if (is_branch(&in))
        emulate(&in, *(uintptr_t *)pointer_to(accesses[0].address + detour), registers);
    else
        run_copy(&in, detour, registers);
}

static void set_handler(int number, void (*handler)(int, siginfo_t *, void *))
{
    uintptr_t request[] = {(uintptr_t)handler, SA_SIGINFO | SA_NODEFER | OWN_RESTORER,
                           (uintptr_t)return_from_signal, 0};
    system_call(SYS_rt_sigaction, (uintptr_t[ARGUMENT_REGISTERS]){
                                      (uintptr_t)number, (uintptr_t)request, 0, SIGNAL_SET_SIZE});
}

static void on_fault(int number, siginfo_t *info, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    uintptr_t fault = (uintptr_t)info->si_addr;
    if (info->si_code != SEGV_ACCERR || !pages_hold(fault) ||
        fault == (uintptr_t)registers[REG_RIP]) {
        step_in();
        set_handler(number, NULL);
        system_call(SYS_tgkill, (uintptr_t[ARGUMENT_REGISTERS]){(uintptr_t)getpid(),
                                                                (uintptr_t)gettid(), SIGSEGV});
    } else if (turns_seat() == NO_SEAT) {
        recorded->snags |= SNAG_UNFOLLOWED;
        pages_lift();
        pages_open(fault, false);
    } else if (!step_in()) {
        pages_open(fault, false);
    } else {
        int error = errno;
        follow(registers, fault);
        errno = error;
    }
}

static void on_system_call(int number, siginfo_t *info, void *context)
{
    (void)number;
    ucontext_t *interrupted = context;
    greg_t *registers = interrupted->uc_mcontext.gregs;
    if (info->si_syscall == SYS_rt_sigreturn) {
        registers[REG_RIP] = (greg_t)return_from_signal;
        return;
    }
    step_in();
    int error = errno;
    uintptr_t arguments[] = {(uintptr_t)registers[REG_RDI], (uintptr_t)registers[REG_RSI],
                             (uintptr_t)registers[REG_RDX], (uintptr_t)registers[REG_R10],
                             (uintptr_t)registers[REG_R8],  (uintptr_t)registers[REG_R9]};
    registers[REG_RAX] = syscall_made(info->si_syscall, arguments, &interrupted->uc_sigmask,
                                      (uintptr_t)registers[REG_RSP]);
    errno = error;
    step_out(true);
}

bool faults_catch(void)
{
    can_set_gs = getauxval(AT_HWCAP2) & HWCAP2_FSGSBASE;
    set_handler(SIGSEGV, on_fault);
    set_handler(SIGSYS, on_system_call);
    return ZYAN_SUCCESS(
        ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64));
}

bool dispatch_begin(void)
{
    return prctl(PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_ON, undispatched_start,
                 undispatched_end - undispatched_start, &outside) == 0;
}
