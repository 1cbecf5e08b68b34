namespace Tickbox
{
    /// <summary>
    /// An entity's record, as in a snapshot. Its id, motion and versions are copies. The rest is parsed
    /// when it is first read after a change, and is lent until the view is refilled.
    /// </summary>
    public readonly struct Entity
    {
        internal readonly BodyRecord Record;
        private readonly BodyList list;
        private readonly int index;
        private readonly int term;

        internal Entity(BodyList list, int index, int term, BodyRecord record)
        {
            this.list = list;
            this.index = index;
            this.term = term;
            Record = record;
        }

        public uint Id => Record.Id;

        public float X => (float)Record.PositionX;

        public float Y => (float)Record.PositionY;

        public float Angle => (float)Record.RecordAngle;

        public float VelocityX => (float)Record.VelocityX;

        public float VelocityY => (float)Record.VelocityY;

        public float AngularVelocity => (float)Record.AngularVelocity;

        public bool IsStatic => (Record.Flags & BodyFlags.Static) != 0;

        /// <summary>The record without its motion and its description.</summary>
        public JsonValue Status => list.Read(index, term, TextPart.Status);

        public uint StatusVersion => Record.StatusVersion;

        /// <summary>Its <c>body</c>, <c>colliders</c>, <c>tags</c> and the like.</summary>
        public JsonValue Description => list.Read(index, term, TextPart.Description);

        public uint DescriptionVersion => Record.DescriptionVersion;

        /// <summary>Null if it has none, as with <see cref="Prefab"/> and <see cref="State"/>.</summary>
        public string Name => Status["name"].AsString();

        public string Prefab => Status["prefab"].AsString();

        public string State => Status["state"].AsString();

        /// <summary>A player's id, or 0.</summary>
        public uint Owner => Status["owner"].AsId();

        public JsonValue Vars => Status["vars"];

        public bool HasTag(string tag)
        {
            foreach (JsonValue each in Description["tags"])
            {
                if (each.Is(tag)) return true;
            }
            return false;
        }
    }
}
