; case: code for another chip than the one named gets one message
; run: gcnsim run k.s --mcpu gfx900 > out 2>&1; echo "status $? errors $(grep -c error: out)"; cat out
; has: status 2 errors 1
; has: this code is for gfx1100 or gfx1200, not gfx900: give --mcpu gfx1100
s_load_b64 s[0:1], s[0:1], 0x0
v_add_nc_u32 v0, 1, v0
global_store_b32 v0, v0, s[0:1]

; case: a slip is reported alone, for the chip that the rest is for
; run: gcnsim run k.s > out 2>&1; echo "status $? errors $(grep -c error: out)"; cat out
; has: status 2 errors 1
; has: unknown instruction 'v_mvo_b32'
; has: the code was read for gfx803
v_add_u32 v0, vcc, 1, v0
v_addc_u32 v1, vcc, 0, v1, vcc
v_mvo_b32 v0, 1

; case: packed ids mean a later chip, though gfx900 has the instructions
; run: gcnsim run k.s --grid 1,2 --group 1,2 --buf 0=u32:2 --expect 0=u32:2:0,1 && gcnsim run k.s --mcpu gfx900 --grid 1,2 --group 1,2 --buf 0=u32:2
; status: 2
; has: k on gfx90a
; has: k is not for gfx900: it takes all three work-item ids from v0
k:                                        ; @k
        s_load_dwordx2 s[0:1], s[4:5], 0x0
        v_bfe_u32 v1, v0, 10, 10
        v_lshlrev_b32_e32 v0, 2, v1
        s_waitcnt lgkmcnt(0)
        global_store_dword v0, v1, s[0:1]
        s_endpgm

; case: offsets in dwords mean an earlier one
; run: gcnsim run k.s --lanes 1 --buf 0=u32:1 --arg 1=9 --expect 0=u32:1:9
; has: k on gfx701
k:                                        ; @k
        s_load_dwordx2 s[0:1], s[4:5], 0x0
        s_load_dword s2, s[4:5], 0x2
        s_waitcnt lgkmcnt(0)
        v_mov_b32_e32 v0, s0
        v_mov_b32_e32 v1, s1
        v_mov_b32_e32 v2, s2
        flat_store_dword v[0:1], v2
        s_endpgm
