package scenario

// Limits on one scenario. Counts include the copies that a Scatter makes.
const (
	MaxDepth      = 32     // frames, planets and ships inside one another
	MaxFrames     = 20_000 // frames, planets and ships together
	MaxMarkers    = 100_000
	MaxAsteroids  = 100_000
	MaxProps      = 2_000_000
	MaxStars      = 10_000
	MaxSpawns     = 10_000
	MaxSteps      = 10_000
	MaxShipSide   = 256       // tiles
	MaxTiles      = 8_000_000 // of all ships together
	MaxNameLength = 100       // characters
	MaxTextLength = 300
	MaxGoals      = 64
	MaxPlatforms  = 10_000
	MaxMachines   = 1000 // rings, buttons, zones and hints, of each
	MaxWaypoints  = 100
	MaxJoints     = 8 // with one body
	maxGaps       = 16

	MaxPictures     = 16
	MaxPictureSide  = 512 // pixels
	MaxPictureBytes = 256 << 10
	maxAllPictures  = 1 << 20 // bytes
)

// Ranges, in metres unless said.
const (
	minZoom, maxZoom         = 1e-18, 1e12 // px/m
	minPlanet, maxPlanet     = 10, 1e9     // radius
	minAsteroid, maxAsteroid = 0.1, 1e4    // radius
	minProp, maxProp         = 0.01, 1000  // size
	minCave, maxCave         = 1, 30       // radius
	maxCaveLength            = 1000
	maxWorkZone              = 64 // side
	maxInterest              = 1e5
	maxGroundInterest        = 2e4
	maxAcceleration          = 1e4 // m/s²
	maxSeconds               = 1e6
	maxDistance              = 1e27 // on each axis; the deepest nest of those still fits a snapshot
	maxAsteroidDistance      = 1e17
	maxSpeed                 = 1e12      // m/s
	maxSpin                  = 1e6       // rad/s
	maxAngle                 = 1e12      // rad
	maxLine                  = 1e4       // of a joint
	maxForce                 = 1e12      // N
	minPace, maxPace         = 1e-3, 1e5 // m/s along a path
	maxWaypoint              = 1e16
	minPlatform              = 0.05      // side
	minRing, maxRing         = 5, 2000   // radius
	maxRimGravity            = 100       // m/s²
	minMass, maxMass         = 1e-3, 1e9 // kg
)
