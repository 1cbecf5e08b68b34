namespace Tickbox
{
    /// <summary>Where an entity of a simulation is.</summary>
    public readonly struct EntityPose
    {
        internal EntityPose(uint id, float x, float y, float angle)
        {
            Id = id;
            X = x;
            Y = y;
            Angle = angle;
        }

        public uint Id { get; }

        public float X { get; }

        public float Y { get; }

        /// <summary>In radians, from +x toward +y.</summary>
        public float Angle { get; }
    }
}
