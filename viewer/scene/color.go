package scene

import (
	"fmt"
	"math"
)

// A Color is sRGB with straight alpha.
type Color struct{ R, G, B, A uint8 }

// Hex returns the opaque colour 0xRRGGBB.
func Hex(rgb uint32) Color { return Color{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), 255} }

// LCh returns a colour of the Oklch space, in which equal lightness looks equal. Hue is in degrees.
func LCh(lightness, chroma, hue float64) Color {
	sin, cos := math.Sincos(hue * math.Pi / 180)
	a, b := chroma*cos, chroma*sin
	cube := func(v float64) float64 { return v * v * v }
	l := cube(lightness + 0.3963377774*a + 0.2158037573*b)
	m := cube(lightness - 0.1055613458*a - 0.0638541728*b)
	s := cube(lightness - 0.0894841775*a - 1.2914855480*b)
	channel := func(linear float64) uint8 {
		if linear = min(max(linear, 0), 1); linear <= 0.0031308 {
			return uint8(255*12.92*linear + 0.5)
		}
		return uint8(255*(1.055*math.Pow(linear, 1/2.4)-0.055) + 0.5)
	}
	return Color{
		channel(4.0767416621*l - 3.3077115913*m + 0.2309699292*s),
		channel(-1.2684380046*l + 2.6097574011*m - 0.3413193965*s),
		channel(-0.0041960863*l - 0.7034186147*m + 1.7076147010*s),
		255,
	}
}

// Mix moves a share of the way to another colour.
func (c Color) Mix(other Color, share float64) Color {
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*share + 0.5) }
	return Color{mix(c.R, other.R), mix(c.G, other.G), mix(c.B, other.B), mix(c.A, other.A)}
}

// Fade multiplies the opacity.
func (c Color) Fade(opacity float64) Color {
	c.A = uint8(float64(c.A)*opacity + 0.5)
	return c
}

// CSS writes the colour as #rrggbbaa.
func (c Color) CSS() string { return fmt.Sprintf("#%02x%02x%02x%02x", c.R, c.G, c.B, c.A) }
