// The constraints of constraint.go, eight at a time, in AVX-512. It follows constraint_amd64.s line by line, and gives the
// same bits. SI points at the block, and DI at the motions.

#include "go_asm.h"
#include "textflag.h"

#define P(field) (block_p+field)(SI)
#define Q(field) (block_q+field)(SI)

// These registers hold, for each lane, the bodies' velocities and inverse masses, and the spring.
#define VX_A Z16
#define VY_A Z17
#define MASS_A Z18
#define INERTIA_A Z19
#define VX_B Z20
#define VY_B Z21
#define MASS_B Z22
#define INERTIA_B Z23
#define SLIP Z24
#define PER_SECOND Z25
#define PUSH_RATE Z26
#define LEAST_SPEED Z27
#define SOFTNESS Z28
#define ONE Z29
#define MILLIONTH Z30
#define ZERO Z31

// FIND points R8 to R15 at the motions of one side. With the lanes in this order, the shuffles below put each in its place.
#define FIND_ONE(offset, to) MOVL offset(SI), to; SHLQ $6, to; ADDQ DI, to
#define FIND(side) \
	FIND_ONE(side, R8); FIND_ONE((side+8), R9); FIND_ONE((side+16), R10); FIND_ONE((side+24), R11); \
	FIND_ONE((side+4), R12); FIND_ONE((side+12), R13); FIND_ONE((side+20), R14); FIND_ONE((side+28), R15)

// LOAD reads four numbers from each of eight motions, the first ones into w and the last into z. It uses Z10 to Z15.
#define LOAD(at, w, x, y, z) \
	VMOVUPD at(R8), Y10; VINSERTF64X4 $1, at(R9), Z10, Z10; VMOVUPD at(R10), Y11; VINSERTF64X4 $1, at(R11), Z11, Z11; \
	VMOVUPD at(R12), Y12; VINSERTF64X4 $1, at(R13), Z12, Z12; VMOVUPD at(R14), Y13; VINSERTF64X4 $1, at(R15), Z13, Z13; \
	VUNPCKLPD Z12, Z10, Z14; VUNPCKLPD Z13, Z11, Z15; VUNPCKHPD Z12, Z10, Z10; VUNPCKHPD Z13, Z11, Z11; \
	VSHUFF64X2 $0x88, Z15, Z14, w; VSHUFF64X2 $0xdd, Z15, Z14, y; VSHUFF64X2 $0x88, Z11, Z10, x; VSHUFF64X2 $0xdd, Z11, Z10, z

// STORE undoes LOAD for the first four numbers of the motions. Z8 and Z9 must hold the two orders.
#define STORE(w, x, y, z) \
	VUNPCKLPD x, w, Z10; VUNPCKLPD z, y, Z11; VUNPCKHPD x, w, Z12; VUNPCKHPD z, y, Z13; \
	VMOVAPD Z10, Z14; VPERMT2PD Z11, Z8, Z14; VPERMT2PD Z11, Z9, Z10; \
	VMOVAPD Z12, Z15; VPERMT2PD Z13, Z8, Z15; VPERMT2PD Z13, Z9, Z12; \
	VMOVUPD Y14, (R8); VEXTRACTF64X4 $1, Z14, (R9); VMOVUPD Y10, (R10); VEXTRACTF64X4 $1, Z10, (R11); \
	VMOVUPD Y15, (R12); VEXTRACTF64X4 $1, Z15, (R13); VMOVUPD Y12, (R14); VEXTRACTF64X4 $1, Z12, (R15)
#define ORDERS VPMOVZXBQ orders<>(SB), Z8; VPMOVZXBQ orders<>+8(SB), Z9

DATA  orders<>+0(SB)/8, $0x0b0a030209080100
DATA  orders<>+8(SB)/8, $0x0f0e07060d0c0504
GLOBL orders<>(SB), RODATA|NOPTR, $16
DATA  one<>(SB)/8, $1.0
GLOBL one<>(SB), RODATA|NOPTR, $8
DATA  millionth<>(SB)/8, $1e-6
GLOBL millionth<>(SB), RODATA|NOPTR, $8

// SUM is to = a×b + c×d, and DIFFERENCE is to = a×b - c×d. b and d may be in memory. They use Z15.
#define SUM(a, b, c, d, to) VMULPD d, c, Z15; VMULPD b, a, to; VADDPD Z15, to, to
#define DIFFERENCE(a, b, c, d, to) VMULPD d, c, Z15; VMULPD b, a, to; VSUBPD Z15, to, to
// GAIN is to += a×b, and LOSE is to -= a×b.
#define GAIN(a, b, to) VMULPD b, a, Z15; VADDPD Z15, to, to
#define LOSE(a, b, to) VMULPD b, a, Z15; VSUBPD Z15, to, to

// func warmStartBy8(blocks []block, motions *motion)
TEXT ·warmStartBy8(SB), NOSPLIT, $0-32
	MOVQ blocks_base+0(FP), SI
	MOVQ blocks_len+8(FP), CX
	MOVQ motions+24(FP), DI
	ORDERS
	JMP  more

next:
	VMOVUPD P(blockPoint_push), Z0
	VMOVUPD Q(blockPoint_push), Z1
	VMOVUPD block_drag(SI), Z2
	VADDPD  Z1, Z0, Z3
	DIFFERENCE(Z3, block_normalX(SI), Z2, block_normalY(SI), Z4)
	SUM(Z3, block_normalY(SI), Z2, block_normalX(SI), Z5)

	SUM(Z0, P(blockPoint_leverA), Z1, Q(blockPoint_leverA), Z3)
	GAIN(Z2, block_slideA(SI), Z3)
	FIND(block_a)
	LOAD(motion_velocity, VX_A, VY_A, Z6, MASS_A)
	LOSE(Z4, MASS_A, VX_A)
	LOSE(Z5, MASS_A, VY_A)
	LOAD(motion_move, Z24, Z25, Z26, INERTIA_A)
	LOSE(Z3, INERTIA_A, Z6)
	STORE(VX_A, VY_A, Z6, MASS_A)

	SUM(Z0, P(blockPoint_leverB), Z1, Q(blockPoint_leverB), Z3)
	GAIN(Z2, block_slideB(SI), Z3)
	FIND(block_b)
	LOAD(motion_velocity, VX_B, VY_B, Z6, MASS_B)
	GAIN(Z4, MASS_B, VX_B)
	GAIN(Z5, MASS_B, VY_B)
	LOAD(motion_move, Z24, Z25, Z26, INERTIA_B)
	GAIN(Z3, INERTIA_B, Z6)
	STORE(VX_B, VY_B, Z6, MASS_B)
	ADDQ $block__size, SI

more:
	DECQ CX
	JGE  next
	VZEROUPPER
	RET

// AIM is spring.aim for one point, from the spins in Z0 and Z1, parting in Z2, parted in Z3, and the turns in Z4 and Z5.
#define AIM(gap, leverA, leverB, stiffYield, push, miss, yield) \
	VADDPD gap, Z3, Z10; DIFFERENCE(Z5, leverB, Z4, leverA, Z11); VADDPD Z11, Z10, Z10; \
	DIFFERENCE(Z1, leverB, Z0, leverA, miss); VADDPD Z2, miss, miss; \
	VCMPPD $0x1e, ZERO, Z10, K1; KNOTW K1, K2; \
	VMOVUPD stiffYield, yield; VMULPD SOFTNESS, yield, Z12; \
	VMULPD PUSH_RATE, Z10, Z13; VMAXPD LEAST_SPEED, Z13, Z13; GAIN(Z12, push, Z13); \
	VMULPD PER_SECOND, Z10, K1, Z13; VADDPD Z13, miss, miss; \
	VADDPD Z12, yield, K2, yield

// func solveBy8(blocks []block, motions *motion, spring *spring, single bool)
TEXT ·solveBy8(SB), NOSPLIT, $0-41
	MOVQ         blocks_base+0(FP), SI
	MOVQ         blocks_len+8(FP), CX
	MOVQ         motions+24(FP), DI
	MOVQ         spring+32(FP), DX
	VBROADCASTSD spring_perSecond(DX), PER_SECOND
	VBROADCASTSD spring_pushRate(DX), PUSH_RATE
	VBROADCASTSD spring_softness(DX), SOFTNESS
	VBROADCASTSD one<>(SB), ONE
	VBROADCASTSD millionth<>(SB), MILLIONTH
	VXORPD       ZERO, ZERO, ZERO
	VBROADCASTSD spring_maxSpeed(DX), Z0
	VSUBPD       Z0, ZERO, LEAST_SPEED
	MOVQ         spring_softness(DX), DX
	JMP          more

next:
	FIND(block_a)
	LOAD(motion_velocity, VX_A, VY_A, Z0, MASS_A)
	LOAD(motion_move, Z6, Z7, Z4, INERTIA_A)
	FIND(block_b)
	LOAD(motion_velocity, VX_B, VY_B, Z1, MASS_B)
	LOAD(motion_move, Z8, Z9, Z5, INERTIA_B)
	VSUBPD Z6, Z8, Z6
	VSUBPD Z7, Z9, Z7
	SUM(Z6, block_normalX(SI), Z7, block_normalY(SI), Z3)
	VSUBPD VX_A, VX_B, Z6
	VSUBPD VY_A, VY_B, Z7
	SUM(Z6, block_normalX(SI), Z7, block_normalY(SI), Z2)
	DIFFERENCE(Z7, block_normalX(SI), Z6, block_normalY(SI), SLIP)
	AIM(P(blockPoint_gap), P(blockPoint_leverA), P(blockPoint_leverB), P(blockPoint_yield), P(blockPoint_push), Z6, Z7)
	CMPB   single+40(FP), $0
	JEQ    both

	// This is what the code for both points comes to when the second is absent. Its zeros are added for their sign.
	VDIVPD  Z7, ONE, Z3
	VMULPD  Z3, Z6, Z7
	VMOVUPD P(blockPoint_push), Z12
	VMINPD  Z12, Z7, Z7
	VSUBPD  Z7, Z12, Z12
	VMOVUPD Z12, P(blockPoint_push)
	VMOVAPD ZERO, Z13
	VMULPD  P(blockPoint_leverA), Z7, Z2
	VMULPD  P(blockPoint_leverB), Z7, Z3
	VADDPD  Z13, Z2, Z2
	VADDPD  Z13, Z3, Z3
	VADDPD  Z13, Z7, Z7
	JMP     eased

both:
	AIM(Q(blockPoint_gap), Q(blockPoint_leverA), Q(blockPoint_leverB), Q(blockPoint_yield), Q(blockPoint_push), Z8, Z9)

	// Z2 is the coupling, Z3 and Z4 the masses, Z5 one over the determinant, and K1 whether to use that.
	VMOVUPD block_coupling(SI), Z2
	VDIVPD  Z7, ONE, Z3
	VDIVPD  Z9, ONE, Z4
	VMULPD  Z9, Z7, Z5
	VMULPD  MILLIONTH, Z5, Z10
	LOSE(Z2, Z2, Z5)
	VCMPPD  $0x04, ZERO, Z2, K2
	VCMPPD  $0x1e, Z10, Z5, K2, K1
	VDIVPD  Z5, ONE, Z5

	// Z7 and Z8 become the eases.
	DIFFERENCE(Z9, Z6, Z2, Z8, Z11)
	VMULPD  Z3, Z6, Z7
	VMULPD  Z5, Z11, K1, Z7
	VMOVUPD P(blockPoint_push), Z12
	VMOVUPD Q(blockPoint_push), Z13
	VMINPD  Z12, Z7, Z7
	LOSE(Z2, Z7, Z8)
	VMULPD  Z4, Z8, Z8
	VCMPPD  $0x1e, Z13, Z8, K1
	VMINPD  Z13, Z8, Z8
	LOSE(Z2, Z13, Z6)
	VMULPD  Z3, Z6, Z6
	VMINPD  Z12, Z6, K1, Z7
	VSUBPD  Z7, Z12, Z12
	VSUBPD  Z8, Z13, Z13
	VMOVUPD Z12, P(blockPoint_push)
	VMOVUPD Z13, Q(blockPoint_push)
	SUM(Z7, P(blockPoint_leverA), Z8, Q(blockPoint_leverA), Z2)
	SUM(Z7, P(blockPoint_leverB), Z8, Q(blockPoint_leverB), Z3)
	VADDPD  Z8, Z7, Z7

eased:
	GAIN(Z2, INERTIA_A, Z0)
	LOSE(Z3, INERTIA_B, Z1)
	VMULPD block_normalX(SI), Z7, Z2
	VMULPD block_normalY(SI), Z7, Z3

	TESTQ   DX, DX
	JNZ     hand
	VADDPD  block_belt(SI), SLIP, Z4
	VMOVUPD block_slideA(SI), Z8
	VMOVUPD block_slideB(SI), Z9
	DIFFERENCE(Z1, Z9, Z0, Z8, Z5)
	VADDPD  Z5, Z4, Z4
	VADDPD  Z13, Z12, Z12
	VMULPD  block_friction(SI), Z12, Z12
	VSUBPD  Z12, ZERO, Z13
	VMOVUPD block_drag(SI), Z6
	VMULPD  block_dragMass(SI), Z4, Z4
	VSUBPD  Z4, Z6, Z4
	VMINPD  Z12, Z4, Z4
	VMAXPD  Z13, Z4, Z4
	VMOVUPD Z4, block_drag(SI)
	VSUBPD  Z4, Z6, Z6
	LOSE(Z6, block_normalY(SI), Z2)
	GAIN(Z6, block_normalX(SI), Z3)
	VMULPD  INERTIA_A, Z8, Z8
	VMULPD  INERTIA_B, Z9, Z9
	GAIN(Z6, Z8, Z0)
	LOSE(Z6, Z9, Z1)

hand:
	ORDERS
	LOSE(Z2, MASS_B, VX_B)
	LOSE(Z3, MASS_B, VY_B)
	STORE(VX_B, VY_B, Z1, MASS_B)
	GAIN(Z2, MASS_A, VX_A)
	GAIN(Z3, MASS_A, VY_A)
	FIND(block_a)
	STORE(VX_A, VY_A, Z0, MASS_A)
	ADDQ $block__size, SI

more:
	DECQ CX
	JGE  next
	VZEROUPPER
	RET
