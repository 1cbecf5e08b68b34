namespace Tickbox
{
    /// <summary>The server's answer to a join.</summary>
    public sealed class Welcome
    {
        internal Welcome(JsonValue json)
        {
            Json = json;
        }

        /// <summary>All of it, with <c>inputs</c>, <c>layers</c>, <c>machines</c> and the rest.</summary>
        public JsonValue Json { get; }

        public string Room => Json["room"].AsString();

        public string Game => Json["game"].AsString();

        /// <summary>The player's id, or 0 for a spectator.</summary>
        public uint Player => Json["player"].AsId();

        /// <summary>The secret that reclaims this seat, or null for a spectator.</summary>
        public string Resume => Json["resume"].AsString();

        /// <summary>Whether this client has got its player back. If not, the player is new to it.</summary>
        public bool Resumed => Json["resumed"].AsBool();

        public long Tick => Json["tick"].AsLong();

        public int TickRate => Json["tick_rate"].AsInt();

        public float UnitsPerMeter => Json["units_per_meter"].AsFloat();

        public bool IsLockstep => Json["clock"].Is("lockstep");
    }
}
