namespace Tickbox
{
    /// <summary>An entity, and where to draw it.</summary>
    public readonly struct Body
    {
        internal Body(Entity entity)
        {
            Entity = entity;
        }

        public Entity Entity { get; }

        /// <summary>
        /// What to keep a sprite under. It is the id, but for a predicted spawn, whose key lasts when its
        /// id changes.
        /// </summary>
        public uint Key => Entity.Record.Key;

        public float X => (float)Entity.Record.X;

        public float Y => (float)Entity.Record.Y;

        /// <summary>In radians, from +x toward +y.</summary>
        public float Angle => (float)Entity.Record.Angle;

        /// <summary>Whether it is drawn ahead of the server.</summary>
        public bool IsPredicted => (Entity.Record.Flags & BodyFlags.Predicted) != 0;
    }
}
