package codec

import (
	"math"
	"math/big"
	"reflect"
	"strconv"
)

func flagNumber(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

// signed undoes the zigzag in which a signed number is written.
func signed(number uint64) int64 { return int64(number>>1) ^ -int64(number&1) }

// setNumber puts a number or a flag into a value of the same form, if it fits.
func (s *stream) setNumber(form Form, v reflect.Value, number uint64) (fits bool) {
	switch form {
	case Bool:
		fits = number <= 1
		if fits {
			v.SetBool(number == 1)
		}
	case Int:
		fits = !v.OverflowInt(signed(number))
		if fits {
			v.SetInt(signed(number))
		}
	case Uint:
		fits = !v.OverflowUint(number)
		if fits {
			v.SetUint(number)
		}
	default:
		// A float64 that has become a float32 is rounded, as the game's own arithmetic now would round it.
		fraction := math.Float64frombits(s.floatOrder(number))
		fits = !v.OverflowFloat(fraction) && (!s.finite || isFinite(fraction))
		if fits {
			v.SetFloat(fraction)
		}
	}
	return fits
}

// convertNumber puts a number or a flag into a value of another form, if that holds it exactly.
func (s *stream) convertNumber(form Form, v reflect.Value, number uint64) (fits bool) {
	var exact big.Float
	switch form {
	case Int:
		exact.SetInt64(signed(number))
	case Float:
		fraction := math.Float64frombits(s.floatOrder(number))
		if !isFinite(fraction) {
			return false
		}
		exact.SetFloat64(fraction)
	default:
		exact.SetUint64(number)
	}
	switch target := formOf(v.Type()); target {
	case Int:
		whole, accuracy := exact.Int64()
		return exact.IsInt() && accuracy == big.Exact && s.setNumber(Int, v, zigzag(whole))
	case Float:
		fraction, accuracy := exact.Float64()
		if v.Kind() == reflect.Float32 && float64(float32(fraction)) != fraction {
			return false
		}
		return accuracy == big.Exact && s.setNumber(Float, v, s.floatOrder(math.Float64bits(fraction)))
	default:
		whole, accuracy := exact.Uint64()
		return exact.IsInt() && accuracy == big.Exact && s.setNumber(target, v, whole)
	}
}

func zigzag(number int64) uint64 { return uint64(number<<1 ^ number>>63) }

func isFinite(fraction float64) bool { return math.Abs(fraction) <= math.MaxFloat64 }

// numberText gives a written number as a person would read it.
func (s *stream) numberText(form Form, number uint64) string {
	switch form {
	case Int:
		return strconv.FormatInt(signed(number), 10)
	case Float:
		return strconv.FormatFloat(math.Float64frombits(s.floatOrder(number)), 'g', -1, 64)
	default:
		return strconv.FormatUint(number, 10)
	}
}
