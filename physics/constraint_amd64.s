// The constraints of constraint.go, four at a time, in AVX. The operations and their order are those of the Go
// code, so the bits are the same. SI points at a half of the block, AX at its indices, DI
// at the motions, and R8 to R15 at the lanes' motions.

#include "go_asm.h"
#include "textflag.h"

#define P(field) (block_p+field)(SI)
#define Q(field) (block_q+field)(SI)

// The frame, which BX points at, holds these for each lane.
#define MASS_A 0(BX)
#define MASS_B 32(BX)
#define INERTIA_A 64(BX)
#define INERTIA_B 96(BX)
#define VX_A 128(BX)
#define VY_A 160(BX)
#define VX_B 192(BX)
#define VY_B 224(BX)
#define SLIP 256(BX)
#define PER_SECOND 288(BX)
#define PUSH_RATE 320(BX)
#define LEAST_SPEED 352(BX)
#define SOFTNESS 384(BX)
#define ONE 416(BX)
#define MILLIONTH 448(BX)
#define ZERO 480(BX)

#define FIND(offset, to) MOVLQSX offset(AX), to; SHLQ $6, to; ADDQ DI, to
#define FIND_ALL \
	FIND(block_a, R8); FIND((block_a+4), R9); FIND((block_a+8), R10); FIND((block_a+12), R11); \
	FIND(block_b, R12); FIND((block_b+4), R13); FIND((block_b+8), R14); FIND((block_b+12), R15)

// ONWARD goes from the first half of a block to the second, or from there to the next block.
#define ONWARD \
	CMPQ AX, SI; LEAQ 16(AX), AX; LEAQ 32(SI), SI; JEQ next; \
	ADDQ $(block__size-64), SI; MOVQ SI, AX

// LOAD reads two numbers from each of four motions: the first ones into x, the second into y. It uses Y14 and Y15.
#define LOAD(at, r0, r1, r2, r3, x, y) \
	VMOVUPD at(r0), X14; VINSERTF128 $1, at(r2), Y14, Y14; \
	VMOVUPD at(r1), X15; VINSERTF128 $1, at(r3), Y15, Y15; \
	VUNPCKLPD Y15, Y14, x; VUNPCKHPD Y15, Y14, y
#define STORE(at, r0, r1, r2, r3, x, y) \
	VUNPCKLPD y, x, Y14; VUNPCKHPD y, x, Y15; \
	VMOVUPD X14, at(r0); VMOVUPD X15, at(r1); VEXTRACTF128 $1, Y14, at(r2); VEXTRACTF128 $1, Y15, at(r3)
#define LOAD_A(at, x, y) LOAD(at, R8, R9, R10, R11, x, y)
#define LOAD_B(at, x, y) LOAD(at, R12, R13, R14, R15, x, y)
#define STORE_A(at, x, y) STORE(at, R8, R9, R10, R11, x, y)
#define STORE_B(at, x, y) STORE(at, R12, R13, R14, R15, x, y)

// SUM is to = a×b + c×d, and DIFFERENCE is to = a×b - c×d. b and d may be in memory. They use Y15.
#define SUM(a, b, c, d, to) VMULPD d, c, Y15; VMULPD b, a, to; VADDPD Y15, to, to
#define DIFFERENCE(a, b, c, d, to) VMULPD d, c, Y15; VMULPD b, a, to; VSUBPD Y15, to, to
// GAIN is to += a×b, and LOSE is to -= a×b.
#define GAIN(a, b, to) VMULPD b, a, Y15; VADDPD Y15, to, to
#define LOSE(a, b, to) VMULPD b, a, Y15; VSUBPD Y15, to, to

// func warmStartBy4(blocks []block, motions *motion, single bool)
TEXT ·warmStartBy4(SB), NOSPLIT, $0-33
	MOVQ blocks_base+0(FP), SI
	MOVQ SI, AX
	MOVQ blocks_len+8(FP), CX
	MOVQ motions+24(FP), DI
	JMP  more

next:
	FIND_ALL
	VMOVUPD P(blockPoint_push), Y0
	VXORPD  Y1, Y1, Y1
	VXORPD  Y12, Y12, Y12
	VXORPD  Y13, Y13, Y13
	CMPB    single+32(FP), $0
	JNE     known
	VMOVUPD Q(blockPoint_push), Y1
	VMOVUPD Q(blockPoint_leverA), Y12
	VMOVUPD Q(blockPoint_leverB), Y13

known:
	VMOVUPD block_drag(SI), Y2
	VADDPD  Y1, Y0, Y3
	DIFFERENCE(Y3, block_normalX(SI), Y2, block_normalY(SI), Y4)
	SUM(Y3, block_normalY(SI), Y2, block_normalX(SI), Y5)

	SUM(Y0, P(blockPoint_leverA), Y1, Y12, Y3)
	GAIN(Y2, block_slideA(SI), Y3)
	LOAD_A(motion_velocity, Y6, Y7)
	LOAD_A(motion_spin, Y8, Y9)
	LOAD_A(motion_turn, Y10, Y11)
	LOSE(Y4, Y9, Y6)
	LOSE(Y5, Y9, Y7)
	LOSE(Y3, Y11, Y8)
	STORE_A(motion_velocity, Y6, Y7)
	STORE_A(motion_spin, Y8, Y9)

	SUM(Y0, P(blockPoint_leverB), Y1, Y13, Y3)
	GAIN(Y2, block_slideB(SI), Y3)
	LOAD_B(motion_velocity, Y6, Y7)
	LOAD_B(motion_spin, Y8, Y9)
	LOAD_B(motion_turn, Y10, Y11)
	GAIN(Y4, Y9, Y6)
	GAIN(Y5, Y9, Y7)
	GAIN(Y3, Y11, Y8)
	STORE_B(motion_velocity, Y6, Y7)
	STORE_B(motion_spin, Y8, Y9)
	ONWARD

more:
	DECQ CX
	JGE  next
	VZEROUPPER
	RET

// AIM is spring.aim for one point, from the spins in Y0 and Y1, parting in Y2, parted in Y3, and the turns in Y4 and Y5.
#define AIM(gap, leverA, leverB, stiffYield, push, miss, yield) \
	VADDPD gap, Y3, Y10; DIFFERENCE(Y5, leverB, Y4, leverA, Y11); VADDPD Y11, Y10, Y10; \
	DIFFERENCE(Y1, leverB, Y0, leverA, miss); VADDPD Y2, miss, miss; \
	VCMPPD $0x1e, ZERO, Y10, Y11; \
	VMOVUPD stiffYield, yield; VMULPD SOFTNESS, yield, Y12; \
	VMULPD PUSH_RATE, Y10, Y13; VMAXPD LEAST_SPEED, Y13, Y13; GAIN(Y12, push, Y13); \
	VMULPD PER_SECOND, Y10, Y10; VBLENDVPD Y11, Y10, Y13, Y13; VADDPD Y13, miss, miss; \
	VANDNPD Y12, Y11, Y12; VADDPD Y12, yield, yield

DATA  one<>(SB)/8, $1.0
GLOBL one<>(SB), RODATA|NOPTR, $8
DATA  millionth<>(SB)/8, $1e-6
GLOBL millionth<>(SB), RODATA|NOPTR, $8

#define SPREAD(from, to) VBROADCASTSD from, Y0; VMOVUPD Y0, to

// func solveBy4(blocks []block, motions *motion, spring *spring, single bool)
TEXT ·solveBy4(SB), 0, $576-41
	MOVQ blocks_base+0(FP), SI
	MOVQ SI, AX
	MOVQ blocks_len+8(FP), CX
	MOVQ motions+24(FP), DI
	MOVQ spring+32(FP), DX
	LEAQ 63(SP), BX
	ANDQ $-64, BX
	SPREAD(spring_perSecond(DX), PER_SECOND)
	SPREAD(spring_pushRate(DX), PUSH_RATE)
	SPREAD(spring_softness(DX), SOFTNESS)
	SPREAD(one<>(SB), ONE)
	SPREAD(millionth<>(SB), MILLIONTH)
	VXORPD       Y1, Y1, Y1
	VMOVUPD      Y1, ZERO
	VBROADCASTSD spring_maxSpeed(DX), Y0
	VSUBPD       Y0, Y1, Y0
	VMOVUPD      Y0, LEAST_SPEED
	MOVQ         spring_softness(DX), DX
	JMP          more

next:
	FIND_ALL
	LOAD_A(motion_velocity, Y4, Y5)
	LOAD_B(motion_velocity, Y6, Y7)
	VMOVUPD Y4, VX_A
	VMOVUPD Y5, VY_A
	VMOVUPD Y6, VX_B
	VMOVUPD Y7, VY_B
	VSUBPD  Y4, Y6, Y6
	VSUBPD  Y5, Y7, Y7
	SUM(Y6, block_normalX(SI), Y7, block_normalY(SI), Y2)
	DIFFERENCE(Y7, block_normalX(SI), Y6, block_normalY(SI), Y3)
	VMOVUPD Y3, SLIP
	LOAD_A(motion_move, Y4, Y5)
	LOAD_B(motion_move, Y6, Y7)
	VSUBPD  Y4, Y6, Y6
	VSUBPD  Y5, Y7, Y7
	SUM(Y6, block_normalX(SI), Y7, block_normalY(SI), Y3)
	LOAD_A(motion_spin, Y0, Y6)
	LOAD_B(motion_spin, Y1, Y7)
	LOAD_A(motion_turn, Y4, Y8)
	LOAD_B(motion_turn, Y5, Y9)
	VMOVUPD Y6, MASS_A
	VMOVUPD Y7, MASS_B
	VMOVUPD Y8, INERTIA_A
	VMOVUPD Y9, INERTIA_B
	AIM(P(blockPoint_gap), P(blockPoint_leverA), P(blockPoint_leverB), P(blockPoint_yield), P(blockPoint_push), Y6, Y7)
	CMPB single+40(FP), $0
	JEQ  both

	// This is what the code for both points comes to when the second is absent. Its zeros are added for their sign.
	VMOVUPD ONE, Y13
	VDIVPD  Y7, Y13, Y3
	VMULPD  Y3, Y6, Y7
	VMOVUPD P(blockPoint_push), Y12
	VMINPD  Y12, Y7, Y7
	VSUBPD  Y7, Y12, Y12
	VMOVUPD Y12, P(blockPoint_push)
	VXORPD  Y13, Y13, Y13
	VMULPD  P(blockPoint_leverA), Y7, Y2
	VMULPD  P(blockPoint_leverB), Y7, Y3
	VADDPD  Y13, Y2, Y2
	VADDPD  Y13, Y3, Y3
	VADDPD  Y13, Y7, Y7
	JMP     eased

both:
	AIM(Q(blockPoint_gap), Q(blockPoint_leverA), Q(blockPoint_leverB), Q(blockPoint_yield), Q(blockPoint_push), Y8, Y9)

	// Y2 is the coupling, Y3 and Y4 the masses, Y5 one over the determinant, and Y10 whether to use that.
	VMOVUPD block_coupling(SI), Y2
	VMOVUPD ONE, Y13
	VDIVPD  Y7, Y13, Y3
	VDIVPD  Y9, Y13, Y4
	VMULPD  Y9, Y7, Y5
	VMULPD  MILLIONTH, Y5, Y10
	LOSE(Y2, Y2, Y5)
	VCMPPD  $0x1e, Y10, Y5, Y10
	VCMPPD  $0x04, ZERO, Y2, Y11
	VANDPD  Y11, Y10, Y10
	VDIVPD  Y5, Y13, Y5

	// Y7 and Y8 become the eases.
	DIFFERENCE(Y9, Y6, Y2, Y8, Y11)
	VMULPD    Y5, Y11, Y11
	VMULPD    Y3, Y6, Y7
	VBLENDVPD Y10, Y11, Y7, Y7
	VMOVUPD   P(blockPoint_push), Y12
	VMOVUPD   Q(blockPoint_push), Y13
	VMINPD    Y12, Y7, Y7
	LOSE(Y2, Y7, Y8)
	VMULPD    Y4, Y8, Y8
	VCMPPD    $0x1e, Y13, Y8, Y10
	VMINPD    Y13, Y8, Y8
	LOSE(Y2, Y13, Y6)
	VMULPD    Y3, Y6, Y6
	VMINPD    Y12, Y6, Y6
	VBLENDVPD Y10, Y6, Y7, Y7
	VSUBPD    Y7, Y12, Y12
	VSUBPD    Y8, Y13, Y13
	VMOVUPD   Y12, P(blockPoint_push)
	VMOVUPD   Y13, Q(blockPoint_push)
	SUM(Y7, P(blockPoint_leverA), Y8, Q(blockPoint_leverA), Y2)
	SUM(Y7, P(blockPoint_leverB), Y8, Q(blockPoint_leverB), Y3)
	VADDPD    Y8, Y7, Y7

eased:
	GAIN(Y2, INERTIA_A, Y0)
	LOSE(Y3, INERTIA_B, Y1)
	VMULPD block_normalX(SI), Y7, Y2
	VMULPD block_normalY(SI), Y7, Y3

	TESTQ   DX, DX
	JNZ     hand
	VMOVUPD SLIP, Y4
	VADDPD  block_belt(SI), Y4, Y4
	VMOVUPD block_slideA(SI), Y8
	VMOVUPD block_slideB(SI), Y9
	DIFFERENCE(Y1, Y9, Y0, Y8, Y5)
	VADDPD  Y5, Y4, Y4
	VADDPD  Y13, Y12, Y12
	VMULPD  block_friction(SI), Y12, Y12
	VMOVUPD ZERO, Y13
	VSUBPD  Y12, Y13, Y13
	VMOVUPD block_drag(SI), Y6
	VMULPD  block_dragMass(SI), Y4, Y4
	VSUBPD  Y4, Y6, Y4
	VMINPD  Y12, Y4, Y4
	VMAXPD  Y13, Y4, Y4
	VMOVUPD Y4, block_drag(SI)
	VSUBPD  Y4, Y6, Y6
	LOSE(Y6, block_normalY(SI), Y2)
	GAIN(Y6, block_normalX(SI), Y3)
	VMULPD  INERTIA_A, Y8, Y8
	VMULPD  INERTIA_B, Y9, Y9
	GAIN(Y6, Y8, Y0)
	LOSE(Y6, Y9, Y1)

hand:
	VMOVUPD MASS_A, Y4
	VMOVUPD VX_A, Y5
	VMOVUPD VY_A, Y6
	GAIN(Y2, Y4, Y5)
	GAIN(Y3, Y4, Y6)
	STORE_A(motion_velocity, Y5, Y6)
	STORE_A(motion_spin, Y0, Y4)
	VMOVUPD MASS_B, Y4
	VMOVUPD VX_B, Y5
	VMOVUPD VY_B, Y6
	LOSE(Y2, Y4, Y5)
	LOSE(Y3, Y4, Y6)
	STORE_B(motion_velocity, Y5, Y6)
	STORE_B(motion_spin, Y1, Y4)
	ONWARD

more:
	DECQ CX
	JGE  next
	VZEROUPPER
	RET

// func prefetch(from unsafe.Pointer, bytes uintptr)
TEXT ·prefetch(SB), NOSPLIT, $0-16
	MOVQ from+0(FP), AX
	MOVQ bytes+8(FP), CX
	ADDQ AX, CX
	ANDQ $-64, AX

line:
	PREFETCHT0 (AX)
	ADDQ       $64, AX
	CMPQ       AX, CX
	JB         line
	RET
